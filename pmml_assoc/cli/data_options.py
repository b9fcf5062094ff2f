"""The options that say how DATA is read. A command gets them as `reading`, under the library's keywords."""

import click

from .options import collected_in, together

_option = collected_in("reading")
data_options = together(
    _option("--layout", type=click.Choice(["long", "baskets", "table"]), help="How DATA is laid out."),
    _option("--id-column", metavar="NAME", multiple=True, help="The transaction's column; repeatable."),
    _option("--item-column", metavar="NAME", help="The item's column."),
    _option("--separator", metavar="CHAR", help="What separates the cells of DATA."),
    _option("--encoding", metavar="NAME", help="The text encoding of DATA."),
)
