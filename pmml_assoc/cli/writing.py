"""Commands that write a model again."""

from typing import Any

import click

from . import options
from .output import tell_written


@click.command()
@options.model_argument
@click.argument("data")
@options.out()
@click.option(
    "--weak",
    type=click.Choice(["error", "drop", "keep"]),
    default="error",
    show_default=True,
    help="For rules that DATA puts below a threshold: stop, drop them, or keep them and lower it.",
)
@options.pmml_version
@options.model_name
@options.data_options
@options.formats()
def fill(
    model: str,
    data: str,
    out: str,
    weak: Any,
    version: str | None,
    name: str | None,
    reading: options.DataOptions,
) -> None:
    """Recompute every number in MODEL from DATA."""
    from ..pmml.reader import as_model
    from ..pmml.writer import write
    from ..scoring.filling import fill

    tell_written(write(fill(as_model(model, name), data, weak=weak, **reading), out, version=version), out)


@click.command()
@click.argument("source", metavar="IN")
@click.argument("data", required=False)
@options.out()
@options.pmml_version
@options.model_name
@options.data_options
@options.formats()
def convert(
    source: str,
    data: str | None,
    out: str,
    version: str | None,
    name: str | None,
    reading: options.DataOptions,
) -> None:
    """Write IN as valid PMML, mending what has one right answer.

    With DATA, every number is recomputed from it.
    """
    from ..interop.conversion import converted
    from ..pmml.writer import write

    tell_written(write(converted(source, data, name=name, **reading), out, version=version), out)
