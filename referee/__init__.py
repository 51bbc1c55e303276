"""A computer-vision referee for Subbuteo table football and table rugby."""
