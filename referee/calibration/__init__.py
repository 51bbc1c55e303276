"""A set-up picture becomes a table."""
