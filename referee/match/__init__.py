"""The pipeline from frames to calls."""
