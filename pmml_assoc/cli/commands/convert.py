"""`convert`: write a model or a table of rules in another form."""

from typing import Any

import click

from .. import options, writing_options
from ..data_options import data_options
from ..file_arguments import FileCommand
from ..filter_options import filter_options
from ..reports import print_written

_option = options.collected_in("importing")
_import_options = options.together(
    _option("--recompute", is_flag=True, help="Replace a table's numbers that DATA contradicts."),
    _option(
        "--transactions",
        "number_of_transactions",
        type=click.IntRange(min=1),
        metavar="N",
        help="How many were mined, without DATA.",
    ),
    _option("--kind", type=click.Choice(["transactional", "table"]), help="The new model's kind."),
    _option("--group-field", metavar="NAME", help="Name its transaction field."),
    _option("--item-field", metavar="NAME", help="Name its item field."),
    _option(
        "--display-name",
        "display_names",
        type=(str, str),
        multiple=True,
        metavar="ITEM NAME",
        help="Repeat for each item.",
    ),
    _option(
        "--weight",
        "weights",
        type=(str, float),
        multiple=True,
        metavar="ITEM NUMBER",
        help="Repeat for each item.",
    ),
    _option(
        "--side-columns", type=(str, str), metavar="LEFT RIGHT", help="The table's columns for the sides."
    ),
    _option("--side-separator", metavar="MARK", help="What stands between the items of a side."),
    _option("--numbered-items", is_flag=True, help="mlxtend's numbers are products, not column positions."),
)


@click.command(cls=FileCommand)
@click.argument("source", metavar="IN")
@click.argument("data", required=False)
@writing_options.model_output
@click.option(
    "--to",
    type=click.Choice(["pmml", "csv", "tsv", "xlsx", "parquet", "json", "jsonl"]),
    help="Write this, whatever OUT's name.",
)
@click.option("--itemsets", is_flag=True, help="Write a table of the itemsets rather than the rules.")
@click.option(
    "--measure", "measures", multiple=True, metavar="NAME", help="Add a column, such as conviction."
)
@writing_options.pmml_version
@click.option(
    "--model", "name", metavar="NAME", help="Extract this model from the file, or name the new model."
)
@writing_options.weak
@filter_options
@_import_options
@data_options
@writing_options.detail_columns
@writing_options.export_options
@options.output_format()
def convert(
    source: str,
    data: str | None,
    out: str,
    to: str | None,
    itemsets: bool,
    measures: tuple[str, ...],
    version: str | None,
    exporting: options.Keywords,
    importing: options.Keywords,
    **choices: Any,
) -> None:
    """Write IN as valid PMML, or as a table.

    IN is a PMML file or a table of rules. What has one right answer is mended.
    With DATA, every number is computed from it.
    """
    from ...conversion import convert
    from ...destination import Destination

    destination = Destination(out, version, exporting, to, itemsets, measures)
    for keyword in importing.keys() & {"display_names", "weights"}:
        importing[keyword] = dict(importing[keyword])
    changes = convert(source, data, destination, importing=importing, **choices)
    print_written(changes, out)
