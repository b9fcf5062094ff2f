"""Whether a model's numbers can all be true."""
