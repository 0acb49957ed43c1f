"""Work in the background: starting it, carrying it out, and resuming it."""
