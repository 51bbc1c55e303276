"""Refereeing at the table, as it happens. Start at `session`."""
