"""What is in one frame: the background, the hands over it, and the pieces."""
