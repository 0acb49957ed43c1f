"""Seeds, the passages that they pick out, and the phrases that they recruit."""
