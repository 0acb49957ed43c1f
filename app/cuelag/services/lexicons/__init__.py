"""Learning, importing, reading and editing lexicons."""
