"""Commands that show a model to a reviewer."""

import click

from . import options
from .output import conclude


@click.command()
@click.argument("old")
@click.argument("new")
@options.model_name
@options.formats()
def diff(old: str, new: str, name: str | None) -> None:
    """Say how the models in OLD and NEW differ in meaning.

    Ids do not count, nor rounding, nor order unless it decides a tie.
    """
    from ..checks.differences import diff

    conclude(diff(old, new, name=name))
