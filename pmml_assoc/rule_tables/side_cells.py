"""A set of items in one cell of text, as JSON, Python, R and people spell it."""

from __future__ import annotations

from collections.abc import Collection

import polars as pl

from ..data.layout.list_cells import PYTHON, from_literals
from ..errors import ModelError

_BRACED = r"(?s)^\{(.*)\}$"


def names_in(cells: pl.Series, known: Collection[str] = ()) -> pl.Series:
    """The list of names in each cell. A comma separates bare names, except within one that is `known`.

    >>> names_in(pl.Series(["frozenset({'a, b', 'c'})"])).to_list(), names_in(pl.Series(["{a,b}"])).to_list()
    ([['a, b', 'c']], [['a', 'b']])
    """
    cells = cells.str.strip_chars()
    if (lists := from_literals(cells)) is not None:
        return lists
    if len(odd := cells.filter(cells.str.contains(r"""^(frozenset\(|\[['"]|\{')"""))):
        odd = odd.filter(~odd.str.contains(PYTHON)).append(odd)
        raise ModelError(f"cannot read the items in {odd[0]!r}; a JSON array will do, in every row")
    whole = [pl.escape_regex(name) for name in sorted(known, key=len, reverse=True)]
    is_bracketed = (cells.str.starts_with("[") & cells.str.ends_with("]")).all()
    bare = cells.str.slice(1).str.head(-1) if is_bracketed else cells.str.replace(_BRACED, "${1}")
    pieces = (bare + ",").str.extract_all(rf"\s*(?:{'|'.join([*whole, '[^,]*'])})\s*,")
    names = pieces.list.eval(pl.element().str.strip_suffix(",").str.strip_chars())
    return names.list.filter(pl.element() != "")


def doubtful_comma(sides: list[pl.Series]) -> str | None:
    """A cell of arules' in which a comma may be part of a name, since arules does not quote names.

    It puts no space after its own commas, and mines a single item on the right.
    """
    cells = pl.concat(sides).unique(maintain_order=True)
    doubtful = cells.filter(cells.str.contains(", ", literal=True))
    if len(sides) == 2:
        alone, right = cells.str.replace(_BRACED, "${1}").implode(), sides[1].unique(maintain_order=True)
        seen_apart = names_in(right).list.eval(pl.element().is_in(alone)).list.all()
        doubtful = doubtful.append(right.filter(right.str.contains(",", literal=True) & ~seen_apart))
    return doubtful.first()  # type: ignore[return-value]
