"""Inner loops, written once in plain Python, and compiled by Numba only for jobs that repay the wait.

    @kernel
    def _total(values: Ints, start: int, stop: int) -> int: ...

    total = sized(_total, steps=len(values))
    sum(spread("Adding up", partial(total, values), range(0, len(values) + 1, 1000)))

Uncompiled, array elements are NumPy scalars, which keep their width where Numba widens to 64 bits.
So multiply and shift only what is 64 bits wide already.
"""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from threading import Lock
from typing import Any, TypeVar, cast

from .. import measures

Function = TypeVar("Function", bound=Callable[..., Any])

SMALL = 2_000_000
"""The steps that the interpreter takes in about the time that Numba needs to load."""

_unregistered: list[Callable[..., Any]] = list(measures.FORMULAS.values())
_loops: dict[Callable[..., Any], Callable[..., Any]] = {}
_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}
_steps: defaultdict[Callable[..., Any], float] = defaultdict(float)
_lock = Lock()


def kernel(function: Function) -> Function:
    """Mark a function as fit to compile, so that kernels can call it, as they can the measures' formulas."""
    _unregistered.append(function)
    return function


def loop_for(numpy: Callable[..., Any]) -> Callable[[Function], Function]:
    """Mark a loop that spells out a NumPy expression. The interpreter runs that, and Numba this."""

    def register(loop: Function) -> Function:
        _loops[numpy] = loop
        return cast("Function", kernel(numpy))

    return register


def popcount(word: Any) -> int:
    """How many bits of an unsigned word are set: in a compiled kernel, one instruction."""
    return int(word).bit_count()


def prefetch(array: Any, index: Any) -> None:
    """Say that `array[index]` will soon be read. Only compiled code listens."""


def sized(function: Function, steps: float) -> Function:
    """The kernel as it is while the `steps` of its inner loop, over all calls, are few; then compiled."""
    with _lock:
        _steps[function] += steps
        # With Numba loaded, most of the wait is behind us.
        if function not in _compiled and _steps[function] > (SMALL / 10 if _compiled else SMALL):
            _compiled[function] = _compile(function)
        return cast("Function", _compiled.get(function, function))


def _compile(function: Callable[..., Any]) -> Any:
    numba = _numba()
    while _unregistered:
        called = _unregistered.pop()
        overload = numba.extending.overload(called, {"error_model": "numpy"}, strict=False)
        overload(lambda *types, called=called: _loops.get(called, called))
    njit = partial(numba.njit, _loops.get(function, function), nogil=True, error_model="numpy")
    with suppress(RuntimeError):
        return njit(cache=True)
    return njit()  # no folder is writable, so each process compiles for itself


@cache
def _numba() -> Any:
    import numba
    from llvmlite import ir  # type: ignore[import-untyped]

    extending: Any = numba.extending

    def count_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    def fetch(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, args[1:])
        pointer = builder.bitcast(address, context.get_value_type(numba.types.voidptr))
        flags = [context.get_constant(numba.int32, flag) for flag in (0, 3, 1)]  # read, keep, data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in (pointer, *flags)])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], kind), [pointer, *flags]
        )

    ctpop = extending.intrinsic(lambda context, word: (numba.int64(numba.uint64), count_bits))
    hint = extending.intrinsic(lambda context, array, index: (numba.void(array, numba.int64), fetch))
    extending.overload(popcount)(lambda word: lambda word: ctpop(word))
    extending.overload(prefetch)(lambda array, index: lambda array, index: hint(array, index))
    return numba
