"""`inspect`: show what we make of some data."""

import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from ...reports import Report
from ...wording import first_few, plural, printable
from .. import options
from ..data_options import data_options
from ..file_arguments import FileCommand
from ..reports import print_notes
from ..streams import chosen_format, echo

_BAR_WIDTH, _LABEL_WIDTH = 30, 32
_SIZES_SHOWN = 12


@click.command(cls=FileCommand)
@click.argument("data")
@click.argument("model", required=False)
@click.option(
    "--top", type=click.IntRange(min=1), default=10, metavar="N", help="Show the N commonest items."
)
@options.model_name
@data_options
@options.output_format()
def inspect(data: str, model: str | None, top: int, name: str | None, reading: options.Keywords) -> None:
    """Show how DATA is read, its first baskets, its basket sizes and its commonest items.

    With MODEL, DATA is read as it is for that model.
    """
    from ...data.layout.offers import spelt
    from ...data.summary import summarise
    from ...pmml.reading.document import as_model

    summary, notes = summarise(data, None if model is None else as_model(model, name), top, **reading)
    if chosen_format() == "json":
        echo(json.dumps({**summary, "findings": [note.to_dict() for note in notes]}, indent=2), err=False)
        return
    print_notes(Report(notes))
    for line in _lines(summary, spelt(summary["options"])):
        echo(printable(line), err=False)


def _lines(summary: dict[str, Any], spelt_options: str) -> Iterator[str]:
    counts = f"{plural(summary['transactions'], 'transaction')} of {plural(summary['items'], 'item')}"
    yield f"Read as {summary['reading']}"
    yield f"Options: {spelt_options}"
    yield f"{counts}, {summary['occurrences'] / summary['transactions']:.2f} items per basket"
    yield from ("", "First baskets")
    yield from (f"  {{{first_few(basket)}}}" for basket in summary["first_baskets"])
    sizes = [(str(row["size"]), row["count"]) for row in summary["basket_sizes"]]
    if len(sizes) > _SIZES_SHOWN:
        shown, rest = sizes[: _SIZES_SHOWN - 1], sizes[_SIZES_SHOWN - 1 :]
        sizes = [*shown, (f"{rest[0][0]}-{rest[-1][0]}", sum(count for _, count in rest))]
    yield from ("", "Basket sizes")
    yield from _bars(sizes, summary["transactions"])
    yield from ("", "Commonest items")
    yield from _bars(
        [(row["item"], row["count"]) for row in summary["commonest_items"]], summary["transactions"]
    )


def _bars(rows: Sequence[tuple[str, int]], total: int) -> Iterator[str]:
    from rich.cells import cell_len, set_cell_size

    block = "█" if "utf" in (sys.stdout.encoding or "").lower() else "#"
    labels = [printable(label) for label, _ in rows]
    width = min(max(map(cell_len, labels), default=0), _LABEL_WIDTH)
    most = max((count for _, count in rows), default=0)
    for label, (_, count) in zip(labels, rows, strict=True):
        shown = label if cell_len(label) <= width else set_cell_size(label, width - 3) + "..."
        bar = block * max(round(_BAR_WIDTH * count / most), 1)
        yield f"  {set_cell_size(shown, width)} {count:>{len(f'{most:,}')},} {count / total:6.1%} {bar}"
