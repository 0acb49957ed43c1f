"""The sampler's compiled inner loops."""
