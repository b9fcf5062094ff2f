"""Work spread over the cores, for jobs that release the interpreter's lock."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from itertools import pairwise
from typing import TypeVar

import polars as pl

from .forks import require_polars
from .progress import advance

MAX_AHEAD = 8
"""The most jobs that run ahead of the reader. Each holds its result in memory until it is read."""

Job = TypeVar("Job")
Result = TypeVar("Result")


def cores() -> int:
    """polars knows a container's share of the machine, and POLARS_MAX_THREADS then limits all our threads.

    Asking starts polars' threads, so no module asks while it is imported: the program may yet fork.
    """
    require_polars()
    return pl.thread_pool_size()


def in_parallel(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Like `map`, on several threads. It works only as far ahead of its reader as keeps the cores busy.

    Each job sees the caller's context variables, such as how options are spelt and who listens to progress.
    """
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(cores()) as pool:
        for job in jobs:
            pending.append(pool.submit(copy_context().run, work, job))
            if len(pending) > min(cores(), MAX_AHEAD):
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def spread(task: str, work: Callable[[int, int], Result], bounds: Sequence[int]) -> list[Result]:
    """`work(start, stop)` between each two neighbouring bounds, with the results in order.

    Ctrl-C is heard between slices, so keep each well under a second. An empty slice is run first in the
    calling thread, where the wait for the compiler can be interrupted too.
    """
    work(bounds[0], bounds[0])
    if len(bounds) == 2:
        return [work(*bounds)]
    results = []
    for stop, result in zip(bounds[1:], in_parallel(lambda span: work(*span), pairwise(bounds)), strict=True):
        results.append(result)
        advance(task, stop - bounds[0], bounds[-1] - bounds[0])
    return results
