"""`fill`: recompute a model's numbers from data."""

from typing import Any

import click

from .. import options, writing_options
from ..data_options import data_options
from ..file_arguments import FileCommand
from ..reports import print_written


@click.command(cls=FileCommand)
@options.model_argument
@click.argument("data")
@options.output_file()
@writing_options.weak
@writing_options.pmml_version
@options.model_name
@data_options
@writing_options.export_options
@options.output_format()
def fill(
    model: str,
    data: str,
    out: str,
    weak: Any,
    version: str | None,
    name: str | None,
    reading: options.Keywords,
    exporting: options.Keywords,
) -> None:
    """Recompute every number in MODEL from DATA."""
    from ...auditing.filling import fill
    from ...conversion import exported
    from ...pmml.reading.document import as_model
    from ...pmml.writing.document import write

    filled = fill(as_model(model, name), data, weak=weak, **reading)
    changes = write(exported(filled, exporting, reading), out, version=version)
    print_written(changes, out)
