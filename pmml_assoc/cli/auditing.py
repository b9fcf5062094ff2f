"""Commands that give a verdict on a model."""

import click

from . import options
from .output import conclude


@click.command()
@options.model_argument
@click.argument("data")
@click.option(
    "--tolerance",
    type=click.FloatRange(min=0),
    metavar="ABSOLUTE",
    help="Allow this difference, rather than what the file's printed digits allow.",
)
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
    reading: options.DataOptions,
) -> None:
    """Check every number in MODEL against DATA."""
    from ..checks.audit import verify

    conclude(verify(model, data, tolerance=tolerance, strict=strict, name=name, **reading))
