"""Measure which ideologies a political speech draws on."""
