"""Cue phrases: learning them, and finding them in text."""
