"""The options that say how DATA is read. A command gets them as `reading`, under the library's keywords."""

import click

from .options import collected_in, together

_LAYOUTS = click.Choice(["long", "baskets", "table", "quantities"])
_option = collected_in("reading")
data_options = together(
    _option("--layout", type=_LAYOUTS, help="How DATA is laid out."),
    _option("--header", metavar="ROW", help="The row of the header or title, from 1, or none."),
    _option("--id-column", metavar="NAME", multiple=True, help="The transaction's column; repeatable."),
    _option("--item-column", metavar="NAME", multiple=True, help="The items' column; repeatable."),
    _option("--quantity-column", metavar="NAME", help="Count only rows where this is above 0, or true."),
    _option("--separator", metavar="CHAR", help="What separates the cells of DATA."),
    _option("--item-separator", metavar="TEXT", help="What separates the items within a cell."),
    _option(
        "--missing-value",
        "missing_values",
        metavar="WORD",
        multiple=True,
        help="A word that means an empty cell; repeatable.",
    ),
    _option("--count-blank-rows", is_flag=True, help="Count each blank row as an empty basket."),
    _option("--encoding", metavar="NAME", help="The text encoding of DATA."),
)
