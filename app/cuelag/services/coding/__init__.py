"""Blind coding: samples, coders and their links, labels, and results."""
