"""`validate`: check a model without data."""

from typing import TYPE_CHECKING

import click

from ...errors import PmmlAssocError, UsageError
from ...finding_codes.rule_tables import UNUSABLE_INPUT
from ...reports import Report
from .. import options
from ..file_arguments import FileCommand
from ..reports import exit_with_verdict, gate_options

if TYPE_CHECKING:
    from ...validation.validator import ConsumerName


@click.command(cls=FileCommand)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--consumer",
    "consumers",
    multiple=True,
    type=click.Choice(["jpmml", "pmml4s", "arules"]),
    help="Also report what this program will refuse or get wrong. Repeatable.",
)
@click.option("--schema", metavar="XSD", help="Check against this schema rather than ours.")
@options.strict
@options.model_name
@gate_options
def validate(
    files: tuple[str, ...],
    consumers: tuple["ConsumerName", ...],
    schema: str | None,
    strict: bool,
    ignore: tuple[str, ...],
    name: str | None,
) -> None:
    """Find every problem in each FILE, without data."""
    from ...validation.validator import validate

    reports = []
    for file in files:
        try:
            reports.append(
                validate(file, consumer=consumers, schema=schema, strict=strict, ignore=ignore, name=name)
            )
        except PmmlAssocError as error:
            if isinstance(error, UsageError) or len(files) == 1:
                raise
            # One unreadable file should not hide the verdicts on the others.
            reports.append(Report([UNUSABLE_INPUT.finding(error.args[0], (file, None))]))
    exit_with_verdict(*reports)
