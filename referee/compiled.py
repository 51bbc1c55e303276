"""Loops over pixels, compiled to machine code by Numba.

The squares that vision looks at are small, so each call into numpy costs far more than its arithmetic.
A `compiled` function does the work of dozens. It is ordinary Python, whose annotations are its signature.
Numba keeps the machine code in `__pycache__`, until that function's own file changes. So delete that folder
after changing an `inlined` helper or a constant that another file uses.
"""

import functools
import gc
import inspect
import threading
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, ParamSpec, TypeVar, cast, get_type_hints

import numpy as np
from numpy.typing import NDArray

_P = ParamSpec("_P")
_R = TypeVar("_R")


class _Array(NamedTuple):
    element: type
    axes: int
    view: bool = False
    """It may be a slice of another, and is only read."""


Bytes2 = Annotated[NDArray[np.uint8], _Array(np.uint8, 2)]
Bytes3 = Annotated[NDArray[np.uint8], _Array(np.uint8, 3)]
Flags1 = Annotated[NDArray[np.bool_], _Array(np.bool_, 1)]
Ints1 = Annotated[NDArray[np.int32], _Array(np.int32, 1)]
Ints2 = Annotated[NDArray[np.int32], _Array(np.int32, 2)]
Floats1 = Annotated[NDArray[np.float32], _Array(np.float32, 1)]
Floats2 = Annotated[NDArray[np.float32], _Array(np.float32, 2)]
Floats3 = Annotated[NDArray[np.float32], _Array(np.float32, 3)]
Doubles1 = Annotated[NDArray[np.float64], _Array(np.float64, 1)]
Doubles2 = Annotated[NDArray[np.float64], _Array(np.float64, 2)]
BytesView2 = Annotated[NDArray[np.uint8], _Array(np.uint8, 2, view=True)]
BytesView3 = Annotated[NDArray[np.uint8], _Array(np.uint8, 3, view=True)]
ShortsView3 = Annotated[NDArray[np.int16], _Array(np.int16, 3, view=True)]
FloatsView2 = Annotated[NDArray[np.float32], _Array(np.float32, 2, view=True)]

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"arcp", "contract", "nsz", "reassoc"}}
"""Sums may be taken in any order, and so several at once. Infinities are kept."""

_kernels: list[Callable[..., Any]] = []
_helpers: list[Callable[..., Any]] = []
_machine_code: dict[Callable[..., Any], Callable[..., Any]] = {}
_compiling = threading.Lock()


def compiled(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Runs a function as machine code. Nothing checks its indices, unless NUMBA_BOUNDSCHECK is 1."""
    _kernels.append(function)

    @functools.wraps(function)
    def run(*arguments: Any) -> Any:
        if function not in _machine_code:
            compile_all()
        return _machine_code[function](*arguments)

    return cast(Callable[_P, _R], run)


def inlined(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Lets compiled functions call this one."""
    _helpers.append(function)
    return function


def compile_all() -> None:
    """Compiles or loads every function that has been imported, so that none holds up a match later.

    Numba is imported only now, since it takes half a second and 100 MB, and many commands see no picture.
    """
    import numba
    from numba.extending import register_jitable

    def type_of(hint: Any) -> Any:
        if not hasattr(hint, "__metadata__"):
            return numba.from_dtype(np.dtype(hint))
        element, axes, view = hint.__metadata__[0]
        return numba.types.Array(numba.from_dtype(np.dtype(element)), axes, "A" if view else "C", view)

    with _compiling:
        while _helpers:
            register_jitable(forceinline=True, **_OPTIONS)(_helpers.pop())
        for kernel in _kernels[len(_machine_code) :]:
            hints = get_type_hints(kernel, include_extras=True)
            signature = tuple(type_of(hints[name]) for name in inspect.signature(kernel).parameters)
            _machine_code[kernel] = numba.njit([signature], cache=True, **_OPTIONS)(kernel)
        # Numba's own objects would make each full collection of garbage a pause of a tenth of a second.
        gc.collect()
        gc.freeze()
