"""Events become calls. Pure: no pixels, clock or I/O."""
