"""`diff`: compare two models."""

import click

from .. import options
from ..file_arguments import FileCommand
from ..reports import exit_with_verdict


@click.command(cls=FileCommand)
@click.argument("old")
@click.argument("new")
@options.model_name
@options.output_format()
def diff(old: str, new: str, name: str | None) -> None:
    """Say how the models in OLD and NEW differ in meaning.

    Ids do not count, nor rounding, nor order unless it decides a tie.
    """
    from ...differences.report import diff

    exit_with_verdict(diff(old, new, name=name))
