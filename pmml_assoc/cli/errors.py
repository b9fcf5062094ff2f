"""How a command ends when it cannot finish. Only a verdict may exit with 0 or 1."""

import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from io import StringIO
from typing import NoReturn

import click

from ..errors import PmmlAssocError
from ..finding_codes.rule_tables import UNUSABLE_INPUT
from ..reports import Report, report_of
from ..wording import printable
from .reports import as_json, print_notes
from .streams import chosen_format, echo, flush_stdout, stdout_failure

UNUSABLE = 2
CRASHED = 70  # EX_SOFTWARE
# Shells give 128 plus its number for a process that a signal ended.
INTERRUPTED = 130
PIPE_CLOSED = 141


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Around a command: turn the library's errors, and a result that could not be printed, into a status."""
    status: object = 0
    try:
        yield
    except PmmlAssocError as error:
        _exit_with_error(error)
    except SystemExit as verdict:
        status = verdict.code
    flush_stdout()
    failure = stdout_failure()
    if failure and not isinstance(failure, BrokenPipeError):  # as in `show | head`, which has seen enough
        _print_error(f"cannot write <stdout>: {failure.strerror}")
        status = status or UNUSABLE
    if status:
        raise SystemExit(status)


@contextmanager
def reporting_the_unforeseen() -> Iterator[None]:
    """Python and click would exit with 1 for each of these, which means that a check failed."""
    try:
        yield
    except (SystemExit, click.exceptions.Exit):
        raise
    except click.ClickException as error:
        usage = StringIO()
        error.show(usage)
        echo(usage.getvalue().rstrip(), err=True)
        _exit(UNUSABLE)
    except (KeyboardInterrupt, click.Abort):
        echo("interrupted", err=True)
        _exit(INTERRUPTED)
    except BrokenPipeError:  # a file that went to a pipe is not whole
        _exit(PIPE_CLOSED)
    except (OSError, MemoryError) as error:
        _print_error(str(error) or "out of memory")
        _exit(UNUSABLE)
    except BaseException:  # a panic in polars is no Exception
        echo("\n".join(map(printable, traceback.format_exc().splitlines())), err=True)
        _print_error("this is a fault in pmml-assoc, and says nothing about your files")
        _exit(CRASHED)


@contextmanager
def cleaning_up_on_signals() -> Iterator[None]:
    """Have SIGTERM and SIGHUP unwind the stack as Ctrl-C does, which removes drafts and temporary files."""
    known = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    may_handle = threading.current_thread() is threading.main_thread()
    handled = [
        each for each in known if may_handle and signal.getsignal(each) == signal.SIG_DFL
    ]  # not nohup's
    heard = []

    def stop(number: int, frame: object) -> None:
        heard.append(number)
        if len(heard) == 1:  # a second signal must not cut the cleaning short
            sys.exit(128 + number)

    for each in handled:
        signal.signal(each, stop)
    try:
        yield
    finally:
        for each in handled:
            signal.signal(each, signal.SIG_DFL)
        if heard:  # also where a library has swallowed the exit, or made an error of it
            sys.exit(128 + heard[0])


def _exit_with_error(error: PmmlAssocError) -> NoReturn:
    message = error.args[0]
    if chosen_format() == "json":
        echo(as_json(Report([UNUSABLE_INPUT.finding(message), report_of(error)])), err=False)
    flush_stdout()
    _print_error(message)
    print_notes(report_of(error))
    sys.exit(UNUSABLE)


def _print_error(message: str) -> None:
    echo(f"{click.style('error', fg='red', bold=True)}: {printable(message)}", err=True)


def _exit(status: int) -> NoReturn:
    flush_stdout()
    sys.exit(status)
