"""The command that prints a model."""

import click

from . import options
from .printing import print_table, tell


@click.command()
@options.model_argument
@click.argument("data", required=False)
@click.option("--itemsets", is_flag=True, help="Show the itemsets rather than the rules.")
@click.option("--rank-by", metavar="MEASURE", help="Sort by this column, highest first.")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Show only the first N rows.")
@options.drop("Needs DATA.")
@options.alpha
@options.model_name
@options.data_options
@options.formats("csv")
def show(
    model: str,
    data: str | None,
    itemsets: bool,
    rank_by: str | None,
    top: int | None,
    drop: tuple[str, ...],
    alpha: float,
    name: str | None,
    reading: options.Bundle,
) -> None:
    """Print the rules or itemsets of MODEL.

    DATA adds counts, coverage, itemset leverage, Fisher's exact p, and what is worth keeping.
    """
    from ..pmml.reading.document import as_model
    from ..significance.rule_listing import listing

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
    tell(notes)
    print_table(table)
