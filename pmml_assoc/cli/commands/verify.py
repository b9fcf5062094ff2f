"""`verify`: check a model's numbers against data."""

import click

from .. import options
from ..data_options import data_options
from ..file_arguments import FileCommand
from ..reports import exit_with_verdict


@click.command(cls=FileCommand)
@options.model_argument
@click.argument("data")
@options.tolerance
@options.strict
@options.model_name
@data_options
@options.output_format()
def verify(
    model: str,
    data: str,
    tolerance: float | None,
    strict: bool,
    name: str | None,
    reading: options.Keywords,
) -> None:
    """Check every number in MODEL against DATA."""
    from ...auditing.verification import verify

    exit_with_verdict(verify(model, data, tolerance=tolerance, strict=strict, name=name, **reading))
