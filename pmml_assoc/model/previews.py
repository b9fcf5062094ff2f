"""A model's first rows, as `print` and notebooks show them."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from ..runtime.forks import require_polars
from ..wording import plural
from .frames import cell_text

if TYPE_CHECKING:
    from .association_model import AssociationModel

ROWS_SHOWN = 20


def headline(model: AssociationModel) -> str:
    name = f" {model.name!r}" if model.name else ""
    rules, itemsets = plural(len(model.rules), "rule"), plural(len(model.itemsets), "itemset")
    return f"AssociationModel{name}: {rules}, {itemsets}, {plural(len(model.items), 'item')}"


def as_lines(model: AssociationModel) -> str:
    require_polars()
    lines = [headline(model), *map(str, model.rows[:ROWS_SHOWN])]
    if len(model.rows) > ROWS_SHOWN:
        lines.append(f"... and {len(model.rows) - ROWS_SHOWN:,} more")
    return "\n  ".join(lines)


def as_html(model: AssociationModel) -> str:
    shown = model.take_rows(np.arange(min(ROWS_SHOWN, len(model.rows))))
    frame = shown.to_frame(itemsets=not model.rules, details=False)
    body = "".join(_html_row("td", cells) for cells in frame.iter_rows())
    # The classes keep a notebook from reading dollar signs in item names as mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(headline(model))}</caption>'
        f"<thead>{_html_row('th', frame.columns)}</thead><tbody>{body}</tbody></table>"
    )


def _html_row(tag: str, cells: Iterable[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell_text(cell))}</{tag}>" for cell in cells) + "</tr>"
