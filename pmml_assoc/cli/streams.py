"""Standard output and standard error. Their failure never hides a command's verdict."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

import click

from .progress_bars import clear_progress


def chosen_format() -> str:
    """What --format asks for."""
    return str(click.get_current_context().meta.get("format", "text"))


def echo(text: str, *, err: bool) -> None:
    """Print a line. A character that the stream's encoding lacks is printed as its escape.

    If the stream fails, the command goes on to its verdict, and `stdout_failure` tells of the loss.
    """
    clear_progress()
    stream = sys.stderr if err else sys.stdout
    with _surviving(stream):
        click.echo(text.encode(stream.encoding, "backslashreplace").decode(stream.encoding), err=err)


def flush_stdout() -> None:
    with _surviving(sys.stdout):
        sys.stdout.flush()


def stdout_failure() -> OSError | None:
    """Why standard output has been given up, if it has."""
    return click.get_current_context().meta.get("stdout_failure")


@contextmanager
def _surviving(stream: TextIO) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if stream is sys.stdout and (context := click.get_current_context(silent=True)):
            context.meta.setdefault("stdout_failure", error)
        _abandon(stream)


def _abandon(stream: TextIO) -> None:
    """After a failed write, keep the interpreter from trying again, and complaining, as it exits."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def stand_in_for_closed_streams() -> None:
    """Python has None for a stream that was closed before it started. These fail as a closed one should."""
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY), "r")
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
