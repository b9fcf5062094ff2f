"""Progress bars for long jobs."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from ..runtime import progress

_bars = ExitStack()


def clear_progress() -> None:
    """Take the bars off the terminal, so that other text can be printed."""
    _bars.close()


@contextmanager
def showing_progress() -> Iterator[None]:
    """Draw what long jobs report, if a terminal is there to see it."""

    @cache
    def display() -> Any:
        from rich.console import Console
        from rich.progress import Progress

        return _bars.enter_context(
            Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        )

    @cache
    def bar(task: str) -> Any:
        return display().add_task(task)

    def draw(task: str, done: int, total: int | None) -> None:
        display().update(bar(task), completed=done, total=total)

    progress.listener.set(draw if sys.stderr.isatty() else None)
    with _bars:
        yield
