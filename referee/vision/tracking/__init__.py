"""Which piece is which, from frame to frame."""
