"""`report`: write an audit as an HTML page."""

import sys
from io import BytesIO

import click

from ...errors import UsageError
from ...runtime.files import output
from .. import options
from ..data_options import data_options
from ..file_arguments import FileCommand
from ..reports import exit_with_written


@click.command(cls=FileCommand)
@options.model_argument
@click.argument("data", required=False)
@options.output_file("The HTML file to write.")
@click.option("--complete", is_flag=True, help="Also check that no rule is missing, as verify does.")
@click.option(
    "--held-out", is_flag=True, help="The model has not seen DATA. Show how it fares there, as evaluate does."
)
@options.tolerance
@options.model_name
@data_options
@options.output_format()
def report(
    model: str,
    data: str | None,
    out: str,
    complete: bool,
    held_out: bool,
    tolerance: float | None,
    name: str | None,
    reading: options.Keywords,
) -> None:
    """Write an HTML page that audits MODEL against any DATA.

    The page is written whatever its verdict, which the exit status gives.
    """
    from ...html_report.rendering import write_html
    from ...rule_tables.writing import table_format

    if table_format(out):
        raise UsageError(f"report gives an HTML page, and {out} names a table: end the name in .html")
    page = BytesIO()
    verdict = write_html(
        model,
        page if out == "-" else out,
        data=data,
        complete=complete,
        held_out=held_out,
        tolerance=tolerance,
        name=name,
        **reading,
    )
    if out == "-":
        try:
            with output(out) as stream:
                stream.write(page.getvalue())
        except BrokenPipeError:
            if verdict.ok:
                raise
            sys.exit(1)  # a failed verdict survives a reader that has gone
    exit_with_written(verdict, out)
