"""How a command ends when its call or its input cannot be used."""

import sys
from typing import NoReturn

import click

from ..errors import PmmlAssocError
from ..finding_codes.rule_tables import UNUSABLE_INPUT
from ..reports import Report, report_of
from ..wording import printable
from .reports import as_json, print_notes
from .streams import abandon_stdout, chosen_format, echo


def exit_with_error(error: PmmlAssocError) -> NoReturn:
    message = error.args[0]
    try:
        if chosen_format() == "json":
            echo(as_json(Report([UNUSABLE_INPUT.finding(message), report_of(error)])), err=False)
        sys.stdout.flush()
    except OSError:  # standard output may be the very thing that failed
        abandon_stdout()
    echo(f"{click.style('error', fg='red', bold=True)}: {printable(message)}", err=True)
    print_notes(report_of(error))
    sys.exit(2)
