"""Runs a kernel over all its rows: interpreted if the job is small, and else compiled, in slices, on threads.

Work is measured in about the time that a compiled loop needs for one item or one word of bits.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ..int_sets import Ints
from ..runtime.jit import sized
from ..runtime.threads import cores, spread

Result = TypeVar("Result")

MIN_SLICE = 500_000
"""The least work that repays a thread."""
MAX_SLICE = 30_000_000
"""About the most work that a thread takes on at once."""
NUMPY_SPEEDUP = 50
"""About how much work NumPy does in one step of the interpreter."""
STEPS_PER_NUMPY_CALL = 100
"""About what it costs the interpreter to hand one pivot's baskets to NumPy."""


def run(
    task: str,
    kernel: Callable[..., Result],
    reading: Ints,
    looping: Ints,
    *arguments: Any,
    loops_in_numpy: bool = False,
) -> list[Result]:
    """`kernel(*arguments, start, stop)` for slices of about equal work.

    The work of each row is estimated in two parts: `reading` baskets, which NumPy does when the kernel is
    interpreted, and the `looping` that remains. With `loops_in_numpy`, NumPy does that part too.
    """
    steps = reading.sum() / NUMPY_SPEEDUP + STEPS_PER_NUMPY_CALL * np.count_nonzero(reading)
    steps += looping.sum() / (NUMPY_SPEEDUP if loops_in_numpy else 1)
    work = reading + looping
    total = int(work.sum())
    function, slices = _plan(kernel, steps, total)
    cuts = np.searchsorted(np.cumsum(work), np.arange(1, slices) * total // slices).tolist()
    return spread(task, partial(function, *arguments), [0, *sorted(set(cuts) - {0}), len(work)])


def run_evenly(task: str, kernel: Callable[..., None], rows: int, work_each: float, *arguments: Any) -> None:
    """Like `run`, for rows that read no baskets and take about the same work."""
    function, slices = _plan(kernel, rows * work_each, int(rows * work_each))
    spread(task, partial(function, *arguments), [rows * cut // slices for cut in range(slices + 1)])


def once_per_pivot(work: Ints, pivots: Ints) -> Ints:
    """For rows that are grouped by pivot, each pivot's `work` on its first row, and 0 on the others."""
    firsts = np.append(0, np.flatnonzero(pivots[1:] != pivots[:-1]) + 1)
    by_row = np.zeros(len(pivots), np.int64)
    by_row[firsts] = work[pivots[firsts]]
    return by_row


def _plan(kernel: Callable[..., Result], steps: float, work: int) -> tuple[Callable[..., Result], int]:
    """The form of the kernel to run, and in how many slices."""
    function = sized(kernel, steps)
    if function is kernel:  # threads gain nothing in the interpreter
        return function, 1
    return function, max(1, min(work // MIN_SLICE, 4 * cores()), work // MAX_SLICE)
