"""What a cell's text means: when two names are one item, what is true, what a column's name says."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable

import polars as pl

from ..errors import DataError

SPACE = "".join(c for c in map(chr, range(0x3001)) if c.isspace()) + "\0\u200b\ufeff"
_WHOLE = r"^(-?[0-9]+)\.0+$"

TRUTH = {
    **dict.fromkeys(("true", "t", "1", "yes", "y", "wahr", "vrai", "verdadero", "verdadeiro", "vero"), True),
    **dict.fromkeys(("false", "f", "0", "no", "n", "falsch", "faux", "falso"), False),
}
"""Excel saves true and false in its user's language."""
UNKNOWN = frozenset(("", "?", "na", "n/a", "#n/a", "nan", "null", "none"))
"""What stands for no value in a true/false column. Anywhere else, all but the first are ordinary text."""


def clean(name: str) -> str:
    """The name without white space around it, with its accents composed and its spaces plain."""
    return unicodedata.normalize("NFC", name.strip(SPACE)).replace("\xa0", " ")


def key(name: str) -> str:
    """What all the spellings of one item share.

    >>> key(" 17850.0"), key("007"), key("1e5")
    ('17850', '007', '1e5')
    """
    name = clean(name)
    return re.sub(_WHOLE, r"\1", name) if ".0" in name else name


def cleaned(names: pl.Series) -> pl.Series:
    """`clean` for a column."""
    names = names.str.strip_chars(SPACE)
    if not names.str.contains(r"[^\x00-\x7f]").any():
        return names
    return names.str.normalize("NFC").str.replace_all("\xa0", " ", literal=True)


def keys(names: pl.Series, exact: Collection[str] = ()) -> pl.Series:
    """`key` for a column, except that the names in `exact` stand for themselves alone."""
    found = cleaned(names)
    if found.str.contains(".0", literal=True).any():
        found = found.str.replace(_WHOLE, "$1")
    return names.zip_with(names.is_in(list(exact)).fill_null(False), found) if exact else found


def truth(name: str) -> bool | None:
    return TRUTH.get(key(name).lower())


def loose(name: str) -> str:
    """A name without its letter case and punctuation, as headers are compared.

    >>> loose("Invoice No."), loose("invoice_no")
    ('invoiceno', 'invoiceno')
    """
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", key(name)).casefold())


def pair_up(wanted: Iterable[str], columns: Iterable[str]) -> dict[str, str]:
    """For each wanted name, the column of that name or else the only one that is spelt much like it."""
    wanted, columns = list(wanted), list(columns)
    pairs: dict[str, str] = {}
    for spell in (str, key, str.casefold, loose):
        taken = set(pairs.values())
        sides: dict[str, tuple[list[str], list[str]]] = {}
        for name in wanted:
            if name not in pairs:
                sides.setdefault(spell(name), ([], []))[0].append(name)
        for column in columns if sides else ():
            if column not in taken:
                sides.setdefault(spell(column), ([], []))[1].append(column)
        pairs |= {a[0]: b[0] for spelt, (a, b) in sides.items() if spelt and len(a) == len(b) == 1}
    return pairs


def text(values: pl.Series) -> pl.Series:
    """Any plain column as text. Whole floats lose their point, since pandas gives integers one."""
    if values.dtype.is_nested() or values.dtype == pl.Object:
        raise DataError(f"column {values.name!r} holds {values.dtype}, where text or numbers are expected")
    if values.dtype.is_float():
        return values.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return values.cast(pl.String)
