"""From documents and a lexicon to a run: its groups, summaries, evidence and intervals."""
