"""From posterior draws to shares, intervals and verdicts."""
