"""The solver of SAGE, the sparse additive model of terms (paper 2.2)."""
