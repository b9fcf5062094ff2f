"""`mine`: find the rules in data."""

from contextlib import suppress
from typing import Any

import click

from ...errors import UsageError
from .. import options, writing_options
from ..data_options import data_options
from ..file_arguments import FileCommand
from ..reports import print_written

_POSITIVE = click.IntRange(min=1)


def _bins(context: click.Context, parameter: click.Parameter, uses: tuple[str, ...]) -> dict[str, Any] | None:
    """One whole number is a number of bins. So a single cut is written `30,` or `30.0`."""
    bins: dict[str, Any] = {}
    for use in uses:
        column, _, wanted = use.rpartition("=")
        if column in bins:
            raise click.BadParameter(f"{column!r} is given twice")
        with suppress(ValueError):
            cuts = wanted.removesuffix(",").split(",")
            bins[column] = int(wanted) if wanted.isdecimal() else list(map(float, cuts))
        if not column or column not in bins:
            raise click.BadParameter(f"{use!r} is not like age=4, for 4 bins, or age=30,60, for two cuts")
    return bins or None


@click.command(cls=FileCommand)
@click.argument("data")
@writing_options.model_output
@click.option(
    "--min-support",
    type=options.share_or_count,
    metavar="S",
    help="A share (0.01 or 1%) or a number of transactions (25).  [default: 0.01; none with --top]",
)
@click.option(
    "--min-confidence",
    type=options.share_or_count,
    metavar="C",
    help="0.6 or 60%.  [default: 0.5; none with --top]",
)
@click.option("--min-lift", type=float, metavar="L", help="[default: none]")
@click.option("--min-length", type=_POSITIVE, metavar="L", help="The fewest items on both sides together.")
@click.option("--max-length", type=_POSITIVE, metavar="L", help="The most items on both sides together.")
@click.option("--max-consequent", type=_POSITIVE, metavar="L", help="The most on the right.  [default: 1]")
@click.option(
    "--antecedent", multiple=True, metavar="ITEM", help="Allow only these items or fields on the left."
)
@click.option("--consequent", multiple=True, metavar="ITEM", help="Allow only these on the right.")
@click.option(
    "--bin",
    "bins",
    multiple=True,
    callback=_bins,
    metavar="COLUMN=N|CUTS",
    help="Put a column's numbers into N bins of equal frequency (age=4), or cut them (age=30,60 or age=30,).",
)
@click.option("--categorical", multiple=True, metavar="COLUMN", help="A column whose numbers are codes.")
@click.option("--empty-antecedent", is_flag=True, help="Allow rules with nothing on the left.")
@click.option("--itemsets", is_flag=True, help="Find itemsets rather than rules.")
@click.option(
    "--closed", is_flag=True, help="Find the itemsets that lose transactions when any item is added."
)
@click.option(
    "--maximal", is_flag=True, help="Find the itemsets that are not frequent when any item is added."
)
@click.option("--top", type=_POSITIVE, metavar="K", help="Find the K best, with no threshold to guess.")
@click.option(
    "--rank-by",
    type=click.Choice(options.MEASURES),
    help="The order of the results. --top takes leverage, its default, or lift.",
)
@options.drop("[default: all with --top, else none]")
@options.alpha
@click.option(
    "--limit", type=_POSITIVE, metavar="N", help="Stop at more results than this.  [default: 2000000]"
)
@writing_options.pmml_version
@data_options
@writing_options.detail_columns
@writing_options.export_options
@options.output_format()
def mine(
    data: str,
    out: str,
    closed: bool,
    maximal: bool,
    version: str | None,
    reading: options.Keywords,
    exporting: options.Keywords,
    **settings: Any,
) -> None:
    """Find the rules in DATA and write them as PMML.

    If it finds none, it writes nothing, says which setting to change, and exits with 2.
    """
    from ...destination import Destination
    from ...mining.miner import mine

    if closed and maximal:
        raise UsageError("give only one of --closed and --maximal; every maximal itemset is closed")
    destination = Destination(out, version, exporting)  # first, so that a wrong call fails early
    given = {name: value for name, value in settings.items() if value not in (None, ())}
    if closed or maximal:
        given["itemsets"] = "closed" if closed else "maximal"
    model = mine(data, **given, **reading)
    print_written(destination.write(model, reading), out)
