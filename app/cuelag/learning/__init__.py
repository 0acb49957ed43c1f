"""From labelled references to a lexicon, with its calibration and report card."""
