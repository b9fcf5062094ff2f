"""A set of items in one cell of text, as JSON, Python, R and people spell it."""

from __future__ import annotations

import ast
from collections.abc import Collection

import polars as pl

from ..findings import ModelError

NAMES = pl.List(pl.String)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_MEMBER = rf"(?:np\.\w+\()?(?:{_QUOTED}|-?\d+(?:\.0*)?)\)?"
# A list, tuple, set or frozenset, or a NumPy array, which has no commas.
_PYTHON = rf"^(?:(?:frozen)?set\(\)|(?:frozenset\()?[\[{{(]\s*(?:{_MEMBER}[,\s]*)*[\]}})]\)?)$"
_BRACED = r"(?s)^\{(.*)\}$"


def names_in(cells: pl.Series, known: Collection[str] = ()) -> pl.Series:
    """The list of names in each cell. A comma separates bare names, except within one that is `known`.

    >>> names_in(pl.Series(["frozenset({'a, b', 'c'})"])).to_list(), names_in(pl.Series(["{a,b}"])).to_list()
    ([['a, b', 'c']], [['a', 'b']])
    """
    cells = cells.str.strip_chars()
    if is_bracketed := (cells.str.starts_with("[") & cells.str.ends_with("]")).all():
        try:
            return cells.str.json_decode(NAMES)
        except pl.exceptions.PolarsError:
            pass
    if is_quoted(cells):
        return _python(cells)
    if len(odd := cells.filter(cells.str.contains(r"""^(frozenset\(|\[['"]|\{')"""))):
        odd = odd.filter(~odd.str.contains(_PYTHON)).append(odd)
        raise ModelError(f"cannot read the items in {odd[0]!r}; a JSON array will do, in every row")
    whole = [pl.escape_regex(name) for name in sorted(known, key=len, reverse=True)]
    bare = cells.str.slice(1).str.head(-1) if is_bracketed else cells.str.replace(_BRACED, "${1}")
    pieces = (bare + ",").str.extract_all(rf"\s*(?:{'|'.join([*whole, '[^,]*'])})\s*,")
    names = pieces.list.eval(pl.element().str.strip_suffix(",").str.strip_chars())
    return names.list.filter(pl.element() != "")


def is_quoted(cells: pl.Series) -> bool:
    """Whether the cells leave no doubt where a name ends. R's {007} is a name, not Python's number."""
    braced_numbers = cells.str.contains(r"^\{[^'\"]+\}$")
    return cells.str.contains(_PYTHON).all() and not braced_numbers.any()


def _python(cells: pl.Series) -> pl.Series:
    literals = cells.str.extract_all(_MEMBER)
    distinct = literals.explode().drop_nulls().unique()
    bare = distinct.str.replace(r"^np\.\w+\(", "").str.strip_suffix(")")
    try:
        names = [ast.literal_eval(text) if text[0] in "'\"" else text.partition(".")[0] for text in bare]
    except (SyntaxError, ValueError) as error:
        raise ModelError(f"cannot read an item's name: {error}") from None
    return literals.list.eval(pl.element().replace(distinct, pl.Series(names, dtype=pl.String)))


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
