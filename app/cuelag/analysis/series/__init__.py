"""A position or a share over time: a line for each speaker or party, with intervals."""
