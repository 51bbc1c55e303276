"""What the page is told, as plain data ready for JSON."""
