"""Charts of one position or share: over time, and ranked."""
