"""What a review leaves behind: calls, tracks and pictures."""
