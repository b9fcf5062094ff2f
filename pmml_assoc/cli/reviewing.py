"""Commands that show a model to a reviewer."""

import click

from . import options
from .printing import conclude, conclude_written


@click.command()
@click.argument("old")
@click.argument("new")
@options.model_name
@options.formats()
def diff(old: str, new: str, name: str | None) -> None:
    """Say how the models in OLD and NEW differ in meaning.

    Ids do not count, nor rounding, nor order unless it decides a tie.
    """
    from ..differences.report import diff

    conclude(diff(old, new, name=name))


@click.command()
@options.model_argument
@click.argument("data", required=False)
@options.out("The HTML file to write.")
@options.tolerance
@options.model_name
@options.data_options
@options.formats()
def report(
    model: str,
    data: str | None,
    out: str,
    tolerance: float | None,
    name: str | None,
    reading: options.Bundle,
) -> None:
    """Write an HTML page that audits MODEL against any DATA.

    The page is written whatever its verdict, which the exit status gives.
    """
    from ..html_report.rendering import write_html

    conclude_written(write_html(model, out, data=data, tolerance=tolerance, name=name, **reading), out)
