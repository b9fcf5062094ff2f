"""`evaluate`: try a model on new data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from ...reports import Report
from .. import options
from ..data_options import data_options
from ..file_arguments import FileCommand
from ..table_results import check_table_file, exit_with_table, table_options

if TYPE_CHECKING:
    from ...evaluation.result import Evaluation


class _ResultReport(Report):
    """An evaluation's findings, printed after its numbers."""

    def __init__(self, result: Evaluation) -> None:
        super().__init__([result.report])
        self.result = result

    def lines(self) -> Iterator[str]:
        yield from [*self.result.lines(), "", *super().lines()]

    @property
    def verdict(self) -> str:
        return self.result.verdict

    def to_dict(self) -> dict[str, Any]:
        return self.result.to_dict()


@click.command(cls=FileCommand)
@options.model_argument
@click.argument("data")
@click.option("--top", default=5, show_default=True, metavar="N", help="How many items are recommended.")
@click.option(
    "--rank-by",
    type=click.Choice(options.MEASURES),
    default="confidence",
    show_default=True,
    help="The measure that orders them.",
)
@click.option("--min-holding", type=float, metavar="SHARE", help="Fail if a smaller share of the rules hold.")
@click.option("--min-hit-rate", type=float, metavar="SHARE", help="Fail if the hit rate is lower.")
@options.alpha
@options.model_name
@data_options
@table_options
def evaluate(model: str, data: str, out: str | None, reading: options.Keywords, **settings: Any) -> None:
    """Say how MODEL fares on DATA that it was not mined from.

    It counts the rules that still hold, and compares their recommendations with a list of best sellers.
    --format csv prints a row per rule.
    """
    from ...evaluation.evaluator import evaluate

    check_table_file(out, model)
    result = evaluate(model, data, **settings, **reading)
    exit_with_table(_ResultReport(result), lambda: result.rules, out)
