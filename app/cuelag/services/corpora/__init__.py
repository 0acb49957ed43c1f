"""Importing, reading and editing corpora."""
