"""Questions asked of a finished run, and their answers in words."""
