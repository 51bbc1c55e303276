"""What the referee does for its users: a live session, a review, the library and the doctor."""
