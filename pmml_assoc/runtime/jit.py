"""Inner loops, written once in plain Python, and compiled by Numba only for jobs that repay the wait.

    @kernel
    def _total(values: Ints, start: int, stop: int) -> int: ...

    total = sized(_total, steps=len(values))
    sum(spread("Adding up", partial(total, values), range(0, len(values) + 1, 1000)))

Uncompiled, array elements are NumPy scalars, which keep their width where Numba widens to 64 bits.
So multiply and shift only what is 64 bits wide already.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from threading import Lock
from typing import Any, TypeVar, cast

Kernel = Callable[..., Any]
Function = TypeVar("Function", bound=Kernel)

SMALL = 2_000_000
"""The steps that the interpreter takes in about the time that Numba needs to load."""

_unregistered: list[Kernel] = []
"""The kernels that Numba has not been told about yet."""
_loops: dict[Kernel, Kernel] = {}
"""For a kernel written in NumPy, the loop that is compiled in its place."""
_compiled: dict[Kernel, Kernel] = {}
"""The kernels that have had enough work to be compiled."""
_steps: defaultdict[Kernel, float] = defaultdict(float)
"""The work that each kernel has had so far."""
_forced: ContextVar[bool | None] = ContextVar("forced", default=None)
_lock = Lock()


def _renew_lock() -> None:
    """A forked child may inherit the lock as held, by a thread that it does not have."""
    global _lock
    _lock = Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)


def kernel(function: Function) -> Function:
    """Mark a function as fit to compile, so that other kernels can call it."""
    _unregistered.append(function)
    return function


def loop_for(numpy_form: Kernel) -> Callable[[Function], Function]:
    """Mark a loop that does what `numpy_form` does. The interpreter runs `numpy_form`, and Numba the loop."""

    def register(loop: Function) -> Function:
        _loops[numpy_form] = loop
        return cast("Function", kernel(numpy_form))

    return register


def popcount(word: Any) -> int:
    """How many bits of an unsigned word are set. In a compiled kernel, this is one instruction."""
    return int(word).bit_count()


def prefetch(array: Any, index: Any) -> None:
    """Tell the processor that `array[index]` will soon be read. Uncompiled, this does nothing."""


def sized(function: Function, steps: float) -> Function:
    """The form of a kernel that suits a job whose inner loop takes about this many `steps`.

    Steps add up over all calls. The kernel is interpreted while they are few, and compiled from then on.
    """
    with _lock:
        forced = _forced.get()
        if forced is not None:
            return cast("Function", _compile(function) if forced else function)
        _steps[function] += steps
        # Once one kernel is compiled, Numba is loaded, and that was most of the wait.
        worth_compiling = SMALL / 10 if _compiled else SMALL
        if function not in _compiled and _steps[function] > worth_compiling:
            _compiled[function] = _compile(function)
        return cast("Function", _compiled.get(function, function))


@contextmanager
def force(compiled: bool) -> Iterator[None]:
    """Within this block, run every kernel compiled, or every kernel interpreted, whatever the job's size.

    It has no effect on what `sized` chooses after the block.
    """
    token = _forced.set(compiled)
    try:
        yield
    finally:
        _forced.reset(token)


@cache
def _compile(function: Kernel) -> Any:
    numba = _load_numba()
    while _unregistered:
        _register(numba, _unregistered.pop())
    compiled = numba.njit(_loops.get(function, function), nogil=True, error_model="numpy")
    with suppress(RuntimeError, AttributeError):  # no folder is writable, or NUMBA_DISABLE_JIT is set
        compiled.enable_caching()
        compiled._cache = _ForgivingCache(compiled._cache)
    return compiled


class _ForgivingCache:
    """Numba's cache of a function, which only saves time, so that no fault in it is worth failing for."""

    def __init__(self, cache: Any) -> None:
        self._cache = cache

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cache, name)

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return self._cache.load_overload(*arguments)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self._cache.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):  # saving reads the index first, which may be damaged too
            self._cache.save_overload(*arguments)


def _register(numba: Any, function: Kernel) -> None:
    """Let compiled code call this kernel."""
    overload = numba.extending.overload(function, {"error_model": "numpy"}, strict=False)
    overload(lambda *types: _loops.get(function, function))


@cache
def _load_numba() -> Any:
    """Import Numba, and teach it the machine instructions behind `popcount` and `prefetch`."""
    import numba
    from llvmlite import ir  # type: ignore[import-untyped]

    extending: Any = numba.extending

    def emit_popcount(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    def emit_prefetch(context: Any, builder: Any, signature: Any, args: Any) -> None:
        array = context.make_array(signature.args[0])(context, builder, args[0])
        address = builder.gep(array.data, args[1:])
        pointer = builder.bitcast(address, context.get_value_type(numba.types.voidptr))
        flags = [context.get_constant(numba.int32, flag) for flag in (0, 3, 1)]  # read, keep, data
        function_type = ir.FunctionType(ir.VoidType(), [value.type for value in (pointer, *flags)])
        instruction = builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], function_type)
        builder.call(instruction, [pointer, *flags])

    native_popcount = extending.intrinsic(lambda context, word: (numba.int64(numba.uint64), emit_popcount))
    native_prefetch = extending.intrinsic(
        lambda context, array, index: (numba.void(array, numba.int64), emit_prefetch)
    )
    extending.overload(popcount)(lambda word: lambda word: native_popcount(word))
    extending.overload(prefetch)(lambda array, index: lambda array, index: native_prefetch(array, index))
    return numba
