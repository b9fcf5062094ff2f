"""Long jobs say how far they are, to whoever listens. By default nobody does."""

from collections.abc import Callable
from contextvars import ContextVar

Listener = Callable[[str, int, int | None], None]
"""Takes the arguments of `advance`. It may be called from any thread."""
listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def advance(task: str, done: int, total: int | None = None) -> None:
    """Say that `done` units of the task are finished, out of `total` if that is known."""
    if tell := listener.get():
        tell(task, done, total)
