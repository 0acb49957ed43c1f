"""Plotly figures, as plain data for the browser to draw."""
