"""The pipeline from frames to calls, and the record of a match."""
