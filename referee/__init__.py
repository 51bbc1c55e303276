"""A computer-vision referee for Subbuteo table football and table rugby.

The public Python API is what this file names. Everything in the subpackages may change without notice.
"""

__version__ = "0.1.0"

__all__ = ["__version__"]
