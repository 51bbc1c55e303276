"""The matches that are kept: listing, adding and removing them, and the long jobs that make them."""
