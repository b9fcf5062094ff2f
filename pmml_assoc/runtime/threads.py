"""Work spread over the cores, for jobs that release the interpreter's lock."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import polars as pl

from .progress import advance

CORES = pl.thread_pool_size()
"""polars knows a container's share of the machine, and POLARS_MAX_THREADS then limits all our threads."""

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Like `map`, and no further ahead of its reader than keeps the cores busy."""
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(CORES) as pool:
        for job in jobs:
            pending.append(pool.submit(work, job))
            if len(pending) > min(CORES, 8):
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
