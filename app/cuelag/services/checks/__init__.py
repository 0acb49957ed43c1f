"""Checks of a stored run, and the appendix that gathers them."""
