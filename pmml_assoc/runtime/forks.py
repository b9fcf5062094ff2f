"""What a process may do after a fork.

polars starts its threads once. A fork copies its record of them, but not the threads, so the child
would wait for them for ever. Every way into work with polars therefore calls `require_polars` first.
"""

import os
import re
from contextlib import suppress
from pathlib import Path
from threading import Lock

import polars as pl

from ..errors import UsageError

_FORKED_WITHOUT_EXEC = 0x40
"""One of the flags that Linux keeps for a process."""

_home: int | None = None
"""The process in which polars' threads are known to run."""
_starting = Lock()


def require_polars() -> None:
    """Start polars' threads, or raise if a fork has left them behind in another process."""
    global _home
    if _home is None:
        with _starting:
            if _home is None and _start_threads():
                _home = os.getpid()
    if _home != os.getpid():
        raise UsageError(
            "this process was forked from one that had used polars, which cannot work after that. "
            "Here a recommender that is already built can score one basket at a time. For anything else, "
            "start processes with multiprocessing.get_context('spawn'), or read nothing before the fork "
            "(in gunicorn, leave out preload)"
        )


def _start_threads() -> bool:
    """False if the program used polars itself before it forked. Only Linux shows that."""
    before = _threads()
    pl.thread_pool_size()  # starts the threads, unless polars believes that they run
    if not _is_fork() or _threads().keys() - before.keys():
        return True
    prefix = os.environ.get("POLARS_THREAD_NAME", "polars")
    return any(re.sub(r"-\d*$", "", name) == prefix[:15] for name in before.values())  # Linux cuts names


def _is_fork() -> bool:
    with suppress(OSError):
        flags = Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[6]
        return bool(int(flags) & _FORKED_WITHOUT_EXEC)
    return False


def _threads() -> dict[str, str]:
    """The name of each of this process's threads, by its id."""
    names = {}
    for thread in Path("/proc/self/task").glob("*"):
        with suppress(OSError):  # it has just ended
            names[thread.name] = (thread / "comm").read_text(errors="replace").strip()
    return names
