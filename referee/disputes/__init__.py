"""A dispute becomes a test: a call's clip, its table and the players' verdict. See `saving` and `scoring`."""
