"""Standard output and standard error."""

import os
import sys

import click

from ..runtime.files import file_errors
from .progress_bars import clear_progress


def chosen_format() -> str:
    """What --format asks for."""
    return str(click.get_current_context().meta.get("format", "text"))


def echo(text: str, *, err: bool) -> None:
    """Print a line. A character that the stream's encoding lacks is printed as its escape."""
    clear_progress()
    encoding = (sys.stderr if err else sys.stdout).encoding
    with file_errors("write", "<stdout>"):
        click.echo(text.encode(encoding, "backslashreplace").decode(encoding), err=err)


def abandon_stdout() -> None:
    """After a failed write, keep the interpreter from trying again, and complaining, as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
