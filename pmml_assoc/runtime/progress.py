"""Long jobs say how far they are, to whoever listens. By default nobody does."""

from collections.abc import Callable
from contextvars import ContextVar

Listener = Callable[[str, int, int | None], None]
listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def advance(task: str, done: int, total: int | None = None) -> None:
    if tell := listener.get():
        tell(task, done, total)
