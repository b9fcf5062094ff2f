"""Plain Python data: baskets as collections, and any value as the name of an item or a column."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sized
from datetime import date
from decimal import Decimal
from itertools import chain, count, islice
from numbers import Real
from typing import Any, cast

import numpy as np
import polars as pl

from ...errors import DataError, UsageError
from ...int_sets import IntSets
from ...model import Item
from ...model.item_names import clean
from ...wording import first_few
from ..cells import Cells

_BASKETS_AT_ONCE = 20_000
_ESCAPED_CONTROLS = {code: f"\\x{code:02x}" for code in range(32)}
"""For binary ids. Otherwise these would be trimmed like white space, and two ids could become one."""


def name_of(value: Any) -> str | None:
    """An item's text, or None for a missing value."""
    if isinstance(value, str | Item | date):
        return str(value)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, bool | np.bool_) or not isinstance(value, Real | Decimal):
        raise DataError(f"an item must be text or a number, not {value!r:.60}")
    is_nan = value != value
    return None if is_nan else str(value).removesuffix(".0")


def item_names(values: Iterable[Any]) -> pl.Series:
    try:
        return pl.Series(list(map(name_of, values)), dtype=pl.String)
    except UnicodeError as error:
        raise DataError(f"an item is not valid text: {error}") from None


def label_text(value: Any) -> str:
    """The text of a frame's cell or column label, which may be anything: an interval, say, or a period."""
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace").translate(_ESCAPED_CONTROLS)
    return str(value).removesuffix(".0") if isinstance(value, Real | Decimal) else str(value)


def column_names(labels: Iterable[Any]) -> list[str]:
    names = [clean(label_text(label)) for label in labels]
    if repeated := [repr(name) for name, times in Counter(names).items() if times > 1]:
        raise DataError(f"several columns are called {first_few(repeated)}")
    return names


def basket_cells(baskets: Iterable[Any]) -> Cells:
    """The cells of an iterable of baskets, which is read once."""
    if isinstance(baskets, str | bytes | Mapping) or not isinstance(baskets, Iterable):
        hint = "; pass its .values(), or make a frame of it" if isinstance(baskets, Mapping) else ""
        raise UsageError(f"expected a path, a frame, a matrix or baskets, not {type(baskets).__name__}{hint}")
    codes: dict[Any, int] = defaultdict(count().__next__)  # each new item takes the next number
    parts = [IntSets.of([])]
    for chunk in _chunks(baskets):
        sizes = np.fromiter(map(len, chunk), np.int64, len(chunk))
        try:
            members = np.fromiter(map(codes.__getitem__, chain.from_iterable(chunk)), np.int32, sizes.sum())
        except TypeError as error:
            raise DataError(f"an item must be text or a number ({error})") from None
        parts.append(IntSets.from_sizes(sizes, members))
    return Cells.of(IntSets.stack(parts), item_names(codes))


def _chunks(baskets: Iterable[Any]) -> Iterator[list[Any]]:
    """Some baskets at a time, each of them a collection with a length."""
    rest: Iterator[Any] = iter(baskets)
    if not isinstance(baskets, Sized):  # a generator may hand out one list again and again
        rest = (list(basket) if isinstance(basket, list | set | Iterator) else basket for basket in rest)
    while chunk := list(islice(rest, _BASKETS_AT_ONCE)):
        # Checking each type once is much faster than checking each basket.
        for kind in set(map(type, chunk)) - {list, tuple, set, frozenset}:
            _require_collections(kind, chunk)
            if not issubclass(kind, Sized):
                chunk = [list(cast(Any, basket)) if type(basket) is kind else basket for basket in chunk]
        yield chunk


def _require_collections(kind: type, baskets: list[Any]) -> None:
    if issubclass(kind, str | bytes | Mapping) or not issubclass(kind, Iterable):
        example = next(basket for basket in baskets if type(basket) is kind)
        hint = "make a frame of such rows" if isinstance(example, Mapping) else f"write [{example!r:.60}]"
        raise DataError(f"a basket must be a collection of items, not {example!r:.60}: {hint}")
