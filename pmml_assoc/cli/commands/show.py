"""`show`: print a model's rules or itemsets."""

import click

from .. import options
from ..data_options import data_options
from ..file_arguments import FileCommand
from ..reports import print_notes
from ..tables import print_table


@click.command(cls=FileCommand)
@options.model_argument
@click.argument("data", required=False)
@click.option("--itemsets", is_flag=True, help="Show the itemsets rather than the rules.")
@click.option("--rank-by", metavar="MEASURE", help="Sort by this column, highest first.")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Show only the first N rows.")
@options.drop("Needs DATA.")
@options.alpha
@options.model_name
@data_options
@options.output_format("csv")
def show(
    model: str,
    data: str | None,
    itemsets: bool,
    rank_by: str | None,
    top: int | None,
    drop: tuple[str, ...],
    alpha: float,
    name: str | None,
    reading: options.Keywords,
) -> None:
    """Print the rules or itemsets of MODEL.

    DATA adds counts, coverage, itemset leverage, Fisher's exact p, and what is worth keeping.
    """
    from ...pmml.reading.document import as_model
    from ...significance.rule_listing import listing

    table, notes = listing(
        as_model(model, name),
        data,
        itemsets=itemsets,
        rank_by=rank_by,
        top=top,
        drop=drop,
        alpha=alpha,
        **reading,
    )
    print_notes(notes)
    print_table(table)
