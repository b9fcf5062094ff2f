"""A list of items in one cell of text, as JSON, Python, R and PostgreSQL write it."""

from __future__ import annotations

import ast

import polars as pl

NAMES = pl.List(pl.String)
_DOUBLE_QUOTED = r'"(?:[^"\\]|\\.)*"'
_QUOTED = rf"'(?:[^'\\]|\\.)*'|{_DOUBLE_QUOTED}"
_MEMBER = rf"(?:np\.\w+\()?(?:{_QUOTED}|-?\d+(?:\.0*)?)\)?"
_BRACED = rf'(?:{_DOUBLE_QUOTED}|[^,"\s][^,]*)'
PYTHON = rf"^(?:(?:frozen)?set\(\)|(?:frozenset\()?[\[{{(]\s*(?:{_MEMBER}[,\s]*)*[\]}})]\)?)$"
"""A list, tuple, set or frozenset, or a NumPy array, which has no commas."""


def are_literals(cells: pl.Series) -> bool:
    """Whether Python wrote them all. R's {007} is a name, not Python's number."""
    return cells.str.contains(PYTHON).all() and not cells.str.contains(r"^\{[^'\"]+\}$").any()


def from_literals(cells: pl.Series) -> pl.Series | None:
    """The list of names in each cell, if all are JSON or all are Python.

    >>> from_literals(pl.Series(["['a, b', 'c']", "set()"])).to_list()
    [['a, b', 'c'], []]
    """
    if cells.str.starts_with("[").all():
        try:
            return cells.str.json_decode(NAMES)
        except pl.exceptions.PolarsError:
            pass
    if not are_literals(cells):
        return None
    literals = cells.str.extract_all(_MEMBER)
    distinct = literals.explode().drop_nulls().unique()
    bare = distinct.str.replace(r"^np\.\w+\(", "").str.strip_suffix(")")
    try:
        names = [ast.literal_eval(text) if text[0] in "'\"" else text.partition(".")[0] for text in bare]
    except (SyntaxError, ValueError):
        return None
    return literals.list.eval(pl.element().replace(distinct, pl.Series(names, dtype=pl.String)))


def are_braced(cells: pl.Series) -> bool:
    """Whether they are all flat lists in braces, which a JSON object or a dict is not."""
    if cells.str.contains(rf"^\{{(?:{_QUOTED}):").any():
        return False
    return cells.str.contains(rf"^\{{(?:{_BRACED}\s*(?:,\s*{_BRACED}\s*)*)?\}}$").all()


def from_braces(cells: pl.Series) -> pl.Series:
    """
    >>> from_braces(pl.Series(['{a b, "c, d",NULL}', "{}"])).to_list()
    [['a b', 'c, d', None], []]
    """
    inside = cells.str.strip_chars().str.strip_prefix("{").str.strip_suffix("}")
    name = pl.element()
    unquoted = name.str.slice(1).str.head(-1).str.replace_all(r"\\(.)", "$1")
    return inside.str.extract_all(_BRACED).list.eval(
        pl.when(name.str.starts_with('"')).then(unquoted).when(name != "NULL").then(name)
    )
