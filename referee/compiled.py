"""Loops over pixels, compiled to machine code by Numba.

The squares that vision looks at are small, so each call into numpy costs far more than its arithmetic.
A `compiled` function does the work of dozens. It is ordinary Python, whose annotations are its signature.
Numba keeps the machine code in `__pycache__`, or else in the user's cache folder. It is compiled again when
the function's file changes, or an `inlined` helper or a constant that the function uses.
"""

import functools
import gc
import hashlib
import inspect
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Annotated, Any, NamedTuple, ParamSpec, TypeVar, cast, get_type_hints

import numpy as np
from numpy.typing import NDArray

from referee.progress import process_listener

_P = ParamSpec("_P")
_R = TypeVar("_R")


class _Array(NamedTuple):
    element: type
    axes: int
    view: bool = False
    """It may be a slice of another, and is only read."""


Bytes1 = Annotated[NDArray[np.uint8], _Array(np.uint8, 1)]
Bytes2 = Annotated[NDArray[np.uint8], _Array(np.uint8, 2)]
Bytes3 = Annotated[NDArray[np.uint8], _Array(np.uint8, 3)]
Flags1 = Annotated[NDArray[np.bool_], _Array(np.bool_, 1)]
Shorts3 = Annotated[NDArray[np.int16], _Array(np.int16, 3)]
Ints1 = Annotated[NDArray[np.int32], _Array(np.int32, 1)]
Ints2 = Annotated[NDArray[np.int32], _Array(np.int32, 2)]
Floats1 = Annotated[NDArray[np.float32], _Array(np.float32, 1)]
Floats2 = Annotated[NDArray[np.float32], _Array(np.float32, 2)]
Floats3 = Annotated[NDArray[np.float32], _Array(np.float32, 3)]
Floats4 = Annotated[NDArray[np.float32], _Array(np.float32, 4)]
Doubles1 = Annotated[NDArray[np.float64], _Array(np.float64, 1)]
Doubles2 = Annotated[NDArray[np.float64], _Array(np.float64, 2)]
BytesView2 = Annotated[NDArray[np.uint8], _Array(np.uint8, 2, view=True)]
BytesView3 = Annotated[NDArray[np.uint8], _Array(np.uint8, 3, view=True)]
FloatsView2 = Annotated[NDArray[np.float32], _Array(np.float32, 2, view=True)]

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"arcp", "contract", "nsz", "reassoc"}}
"""Sums may be taken in any order, and so several at once. Infinities are kept."""

COMPILING = "Compiling the referee's vision, as is needed after an install. A laptop takes up to a minute."
NOT_KEPT = (
    "The compiled vision cannot be saved, so each run will compile it again. Make room on the disk, or set "
    "NUMBA_CACHE_DIR to a folder that you can write to."
)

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


def prefetch(plane: NDArray[Any], row: Any, column: Any) -> None:
    """Has the processor start to load an element that a compiled function will soon need. Any index is safe.

    A new frame is in no cache, and a loop that waits for each pixel in turn takes twice as long.
    """


def compile_all() -> None:
    """Compiles or loads every function that has been imported, so that none holds up a match later.

    Numba is imported only now, since it takes half a second and 100 MB, and many commands see no picture.
    """
    from numba.core import event
    from numba.extending import register_jitable

    listener, waiting = process_listener(), ExitStack()
    warn_once = functools.cache(listener.warn)

    @functools.cache
    def explain_once() -> None:
        listener.note(COMPILING)
        waiting.enter_context(listener.stage("Compiling, as is needed after an install"))

    class CacheMisses(event.Listener):
        def on_start(self, _: event.Event) -> None:
            explain_once()

        def on_end(self, _: event.Event) -> None:
            pass

    with _compiling, waiting, event.install_listener("numba:compile", CacheMisses()):
        _define_prefetch()
        while _helpers:
            register_jitable(forceinline=True, **_OPTIONS)(_helpers.pop())
        for kernel in _kernels[len(_machine_code) :]:
            _machine_code[kernel] = _compile(kernel, lambda: warn_once(NOT_KEPT))
        # Numba's own objects would make each full collection of garbage a pause of a tenth of a second.
        gc.collect()
        gc.freeze()


@functools.cache
def _define_prefetch() -> None:
    """Numba has no word for it, but LLVM has, on every processor."""
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils
    from numba.extending import lower_builtin, type_callable

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (kind, plane), *indices = zip(signature.args, values, strict=True)
        place = [context.cast(builder, index, own, types.intp) for own, index in indices]
        address = cgutils.get_item_pointer(
            context, builder, kind, context.make_array(kind)(context, builder, plane), place
        )
        pointer, number = cgutils.voidptr_t, cgutils.int32_t
        shape = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        to_read, nearest_cache, as_data = number(0), number(3), number(1)
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape),
            [builder.bitcast(address, pointer), to_read, nearest_cache, as_data],
        )
        return context.get_dummy_value()

    type_callable(prefetch)(lambda _: lambda plane, row, column: types.none)
    lower_builtin(prefetch, types.Array, types.Integer, types.Integer)(lower)


def _compile(kernel: Callable[..., Any], not_kept: Callable[[], None]) -> Callable[..., Any]:
    """The machine code, from the cache if it is there. A cache that fails costs only time."""
    import numba

    hints = get_type_hints(kernel, include_extras=True)
    signature = tuple(_numba_type(hints[name]) for name in inspect.signature(kernel).parameters)
    # Numba names the cache's files by this, and would not notice an upgrade that changed only another file.
    digest = hashlib.sha256(b"".join(_ingredients(kernel)) + repr(signature).encode()).hexdigest()
    kernel.__qualname__ = f"{kernel.__name__}_{digest[:8]}"
    machine_code: Any = numba.njit(**_OPTIONS)(kernel)
    try:
        machine_code.enable_caching()
    except RuntimeError:  # No folder can be written to.
        not_kept()
    try:
        try:
            machine_code.compile(signature)
        except (EOFError, pickle.UnpicklingError):  # A power cut has left a file short.
            machine_code.recompile()  # With nothing compiled yet, this only empties the cache.
            machine_code.compile(signature)
    except OSError:
        not_kept()
        if not machine_code.signatures:
            machine_code = numba.njit([signature], **_OPTIONS)(kernel)
    machine_code.disable_compile()
    return cast(Callable[..., Any], machine_code)


def _numba_type(hint: Any) -> Any:
    import numba

    if not hasattr(hint, "__metadata__"):
        return numba.from_dtype(np.dtype(hint))
    element, axes, view = hint.__metadata__[0]
    return numba.types.Array(numba.from_dtype(np.dtype(element)), axes, "A" if view else "C", view)


def _ingredients(function: Callable[..., Any]) -> Iterator[bytes]:
    """The helpers' source and the constants' values, which Numba builds into a function's machine code."""
    for name, used in sorted(inspect.getclosurevars(function).globals.items()):
        if inspect.isfunction(used):
            yield inspect.getsource(used).encode()
            yield from _ingredients(used)
        elif not inspect.ismodule(used):
            yield f"{name}={used.tolist() if isinstance(used, np.ndarray) else used!r}".encode()
