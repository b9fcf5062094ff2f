"""`show`: print a model's rules or itemsets."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from .. import options
from ..data_options import data_options
from ..file_arguments import FileCommand
from ..filter_options import filter_options
from ..reports import print_notes
from ..streams import chosen_format
from ..tables import print_table

if TYPE_CHECKING:
    import polars as pl

    from ...model import AssociationModel

_LEAST_NEEDED = (
    *("consequent_count", "antecedent_count", "leverage_count", "coverage"),
    *("stored_affinity", "affinity", "stored_leverage", "unproductive", "redundant", "significant"),
    *("leverage", "stored_support", "stored_lift", "p_value", "count", "rule_id", "id"),
)
"""The columns that a narrow terminal can do without, in the order that they go."""
_ITEM_COLUMNS = ("antecedent", "consequent", "items")


@click.command(cls=FileCommand)
@options.model_argument
@click.argument("data", required=False)
@click.option("--itemsets", is_flag=True, help="Show the itemsets rather than the rules.")
@click.option("--columns", metavar="NAME,...", help="Show just these columns, in this order.")
@click.option(
    "--measure", "measures", metavar="NAME", multiple=True, help="Add a further measure, such as conviction."
)
@click.option("--rank-by", metavar="MEASURE", help="Sort by this column or measure, highest first.")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Show only the first N rows.")
@options.drop("Needs DATA.")
@click.option("--self-sufficient", is_flag=True, help="Show only self-sufficient itemsets.  Needs DATA.")
@options.alpha
@filter_options
@options.model_name
@data_options
@options.output_format("csv")
def show(
    model: str,
    data: str | None,
    itemsets: bool,
    columns: str | None,
    measures: tuple[str, ...],
    rank_by: str | None,
    top: int | None,
    drop: tuple[str, ...],
    self_sufficient: bool,
    alpha: float,
    filters: options.Keywords,
    name: str | None,
    reading: options.Keywords,
) -> None:
    """Print the rules or itemsets of MODEL.

    DATA adds counts, coverage, itemset leverage, Fisher's exact p, and what is worth keeping.
    """
    from ...pmml.reading.document import as_model
    from ...significance.rule_listing import Listing, stored_listing, tested_listing

    shown = as_model(model, name)
    itemsets = itemsets or bool(shown.itemsets and not shown.rules)
    if filters:
        shown = shown.select(**filters)
    wanted = Listing(
        itemsets=itemsets,
        columns=[column.strip() for column in columns.split(",")] if columns else (),
        measures=measures,
        rank_by=rank_by,
        top=top,
        drop=drop,
        self_sufficient=self_sufficient,
        alpha=alpha,
    )
    if data is None:
        table = stored_listing(shown, wanted)
    else:
        table, notes = tested_listing(shown, data, wanted, **reading)
        print_notes(notes)
    if chosen_format() == "text":
        table = _for_people(table, shown, all_columns=bool(columns))
    optional = () if columns else [name for name in _LEAST_NEEDED if name != rank_by]
    print_table(table, optional, hint="choose the columns with --columns")


def _for_people(table: pl.DataFrame, model: AssociationModel, all_columns: bool) -> pl.DataFrame:
    """Items by their display names and, unless they were asked for, without the columns of their details."""
    import polars as pl

    from ...model.frames import DETAILS

    display_names = {item.value: item.mapped_value for item in model.items if item.mapped_value}
    if display_names:
        sides = [name for name in _ITEM_COLUMNS if name in table.columns]
        table = table.with_columns(pl.col(sides).list.eval(pl.element().replace(display_names)))
    details = [f"{side}_{detail}" for side in _ITEM_COLUMNS for detail in DETAILS]
    return table if all_columns else table.drop(*details, "model_kind", "group_field", strict=False)
