"""Blind coding: samples for coders to label, and their agreement with each other and with a run."""
