"""Checks of a finished run: against an outside score, and of one contrast's robustness."""
