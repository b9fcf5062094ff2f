"""Commands that give a verdict on a model."""

import click

from ..errors import PmmlAssocError, UsageError
from ..findings import Finding, Report
from . import options
from .printing import conclude


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--consumer",
    type=click.Choice(["jpmml", "pmml4s", "arules"]),
    help="Also report what this program will refuse or get wrong.",
)
@click.option("--schema", metavar="XSD", help="Check against this schema rather than ours.")
@options.strict
@options.model_name
@options.formats()
def validate(
    files: tuple[str, ...], consumer: str | None, schema: str | None, strict: bool, name: str | None
) -> None:
    """Find every problem in each FILE, without data."""
    from ..validation.validator import validate

    reports = []
    for file in files:
        try:
            reports.append(validate(file, consumer=consumer, schema=schema, strict=strict, name=name))
        except PmmlAssocError as error:
            if isinstance(error, UsageError) or not files[1:]:
                raise
            reports.append(Report([Finding("error", "unusable-input", error.args[0], file)]))
    conclude(*reports)


@click.command()
@options.model_argument
@click.argument("data")
@options.tolerance
@options.strict
@options.model_name
@options.data_options
@options.formats()
def verify(
    model: str,
    data: str,
    tolerance: float | None,
    strict: bool,
    name: str | None,
    reading: options.Bundle,
) -> None:
    """Check every number in MODEL against DATA."""
    from ..auditing.verification import verify

    conclude(verify(model, data, tolerance=tolerance, strict=strict, name=name, **reading))
