"""Work spread over the cores, for jobs that release the interpreter's lock."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from .jit import CORES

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
