"""A match: the `pipeline` from frames to calls, the `event_log` with its undo, and its `history`."""
