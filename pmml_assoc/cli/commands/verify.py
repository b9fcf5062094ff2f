"""`verify`: check a model's numbers against data."""

import click

from .. import options
from ..data_options import data_options
from ..file_arguments import FileCommand
from ..reports import exit_with_verdict, gate_options


@click.command(cls=FileCommand)
@options.model_argument
@click.argument("data")
@click.option(
    "--complete",
    is_flag=True,
    help="Also mine DATA at the model's thresholds, and report the rules that it lacks.",
)
@options.tolerance
@options.strict
@options.model_name
@data_options
@gate_options
def verify(
    model: str,
    data: str,
    complete: bool,
    tolerance: float | None,
    strict: bool,
    ignore: tuple[str, ...],
    name: str | None,
    reading: options.Keywords,
) -> None:
    """Check every number in MODEL against DATA."""
    from ...auditing.verification import verify

    report = verify(
        model,
        data,
        complete=complete,
        tolerance=tolerance,
        strict=strict,
        ignore=ignore,
        name=name,
        **reading,
    )
    exit_with_verdict(report)
