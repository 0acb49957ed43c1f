"""Blind codings, and their coders."""
