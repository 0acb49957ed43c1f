"""What held-out references tell of a lexicon: its scales, its errors and its report card."""
