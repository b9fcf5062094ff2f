"""`diff`: compare two models."""

import click

from .. import options
from ..file_arguments import FileCommand
from ..table_results import check_table_file, exit_with_table, table_options


@click.command(cls=FileCommand)
@click.argument("old")
@click.argument("new")
@click.option(
    "--min-change",
    default=0.0,
    metavar="SHARE",
    help="Leave out measures that moved by less than this share of their old value, such as 0.1."
    " For leverage, it is a share of the old support.",
)
@options.model_name
@table_options
def diff(old: str, new: str, min_change: float, out: str | None, name: str | None) -> None:
    """Say how the models in OLD and NEW differ in meaning.

    Ids do not count, nor rounding, nor order unless it decides a tie. --format csv prints a row per rule.
    """
    from ...differences.report import diff

    check_table_file(out, old, new)
    differences = diff(old, new, min_change=min_change, name=name)
    exit_with_table(differences, lambda: differences.rules, out)
