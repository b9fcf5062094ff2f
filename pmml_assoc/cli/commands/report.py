"""`report`: write an audit as an HTML page."""

import click

from .. import options
from ..data_options import data_options
from ..file_arguments import FileCommand
from ..reports import exit_with_written


@click.command(cls=FileCommand)
@options.model_argument
@click.argument("data", required=False)
@options.output_file("The HTML file to write.")
@options.tolerance
@options.model_name
@data_options
@options.output_format()
def report(
    model: str,
    data: str | None,
    out: str,
    tolerance: float | None,
    name: str | None,
    reading: options.Keywords,
) -> None:
    """Write an HTML page that audits MODEL against any DATA.

    The page is written whatever its verdict, which the exit status gives.
    """
    from ...html_report.rendering import write_html

    verdict = write_html(model, out, data=data, tolerance=tolerance, name=name, **reading)
    exit_with_written(verdict, out)
