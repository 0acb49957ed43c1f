"""CLIP, the hidden Markov model over an ideology tree (paper 3.3)."""
