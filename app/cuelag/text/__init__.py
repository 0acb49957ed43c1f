"""From text to words and stems, with offsets."""
