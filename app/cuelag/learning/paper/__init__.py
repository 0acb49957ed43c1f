"""The paper's own ways of choosing cues, and its comparison of them."""
