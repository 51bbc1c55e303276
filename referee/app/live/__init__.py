"""Refereeing at the table, as it happens."""
