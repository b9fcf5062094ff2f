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
@writing_options.model_output
@writing_options.weak
@writing_options.pmml_version
@options.model_name
@data_options
@writing_options.detail_columns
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
    **columns: Any,
) -> None:
    """Recompute every number in MODEL from DATA."""
    from ...auditing.filling import fill
    from ...destination import Destination
    from ...runtime.files import refuse_overwrite

    destination = Destination(out, version, exporting)
    if destination.is_table:
        refuse_overwrite(out, "model", model)
    filled = fill(model, data, weak=weak, name=name, **columns, **reading)
    print_written(destination.write(filled, reading), out)
