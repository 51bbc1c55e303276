"""`python -m referee.vision` compiles vision ahead of need, so that the first match does not wait for it."""

import referee.vision.tracker  # noqa: F401  It imports every compiled function.
from referee.compiled import compile_all

compile_all()
