"""What a lexicon is, how its cues are found in text, and how it is edited and saved."""
