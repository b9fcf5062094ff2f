"""Rules as miners hand them over, each kind as a plain frame."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from ..errors import ModelError, UsageError
from ..int_sets import IntSets
from ..model import AssociationRule, Item
from ..model.elements import as_text
from .headings import SIDES


def package_of(thing: object) -> str:
    """Tells other libraries' objects without importing those libraries."""
    return type(thing).__module__.partition(".")[0]


def frame_or_rules(source: Any) -> pl.DataFrame | list[AssociationRule]:
    """A frame under the source's own column names, unless it is made of our own objects."""
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return source.lazy().collect()
    if package_of(source) == "pandas" and hasattr(source, "columns"):
        return pl.DataFrame(_pandas_column(column).alias(str(name)) for name, column in source.items())
    if package_of(source) == "pyspark":
        return _from_spark(source)
    if hasattr(source, "__arrow_c_stream__"):
        return pl.DataFrame(source)
    if isinstance(source, Mapping) or not isinstance(source, Iterable):
        raise UsageError(f"expected pairs, a table of rules or a path, not {type(source).__name__}")
    if isinstance(source, tuple) and len(source) == 2 and isinstance(source[0], dict):
        source = (
            source[1] if isinstance(source[1], list) else source
        )  # efficient-apriori's itemsets and rules
    rows = list(source)
    if rows and all(isinstance(row, AssociationRule) for row in rows):
        return sorted(rows, key=repr) if isinstance(source, Set) else rows
    if rows and all(isinstance(row, Mapping) for row in rows):
        return pl.DataFrame(_column([row.get(name) for row in rows]).alias(name) for name in rows[0])
    if rows and all(package_of(row) == "efficient_apriori" for row in rows):
        return _from_efficient_apriori(rows)
    return _from_pairs(rows, ordered=not isinstance(source, Set))


def _from_pairs(pairs: list[Any], *, ordered: bool) -> pl.DataFrame | list[AssociationRule]:
    for pair in pairs:
        if isinstance(pair, str | bytes) or not isinstance(pair, Sequence) or len(pair) != 2:
            raise ModelError(f"a rule is a pair such as (['milk'], ['bread']), not {pair!r}")
    sides: list[Any] = [side if _is_collection(side) else [side] for side in chain.from_iterable(pairs)]
    if any(isinstance(item, Item) for side in sides for item in side):
        rules = list(map(AssociationRule, sides[::2], sides[1::2]))
        return rules if ordered else sorted(rules, key=repr)
    lists = _lists(sides)
    frame = pl.DataFrame({"antecedent": lists[::2], "consequent": lists[1::2]})
    return frame if ordered else _sorted(frame)


def _from_efficient_apriori(rules: list[Any]) -> pl.DataFrame:
    frame = pl.DataFrame(
        {
            "antecedent": _lists([rule.lhs for rule in rules]),
            "consequent": _lists([rule.rhs for rule in rules]),
        }
    )
    counts = [(rule.count_full, rule.count_lhs, rule.count_rhs, rule.num_transactions) for rule in rules]
    both, antecedent, consequent, n = np.array(counts, np.float64).T
    if not n.all():  # its default for a Rule that someone makes by hand
        return frame
    return frame.with_columns(
        support=both / n,
        antecedent_support=antecedent / n,
        consequent_support=consequent / n,
        number_of_transactions=n,
    )


def _from_spark(source: Any) -> pl.DataFrame:
    """A frame of rules, or a fitted FPGrowthModel. Sorted, since Spark's order varies from run to run."""
    fitted = hasattr(type(source), "associationRules")
    if not (fitted or hasattr(source, "toArrow")):
        raise UsageError(f"expected a fitted FPGrowthModel or its rules, not {type(source).__name__}")
    frame = pl.DataFrame((source.associationRules if fitted else source).toArrow())
    frame = _sorted(frame)
    if fitted and frame.height:
        # The model does not show how many transactions it saw. One consequent's count and share do.
        first, frequent = frame.row(0, named=True), source.freqItemsets
        found = (
            frequent.where("size(items) = 1").where(frequent["items"][0] == first["consequent"][0]).first()
        )
        frame = frame.with_columns(
            number_of_transactions=round(found["freq"] * first["lift"] / first["confidence"])
        )
    return frame


def _sorted(frame: pl.DataFrame) -> pl.DataFrame:
    """Rules that came in no order, by their items."""
    sides = [column for column in frame if column.name in SIDES and column.dtype == pl.List]
    keys = [pl.lit(side.list.eval(pl.element().sort())) for side in sides]
    return frame.sort(keys) if keys else frame


def items_column(source: object, data: object) -> dict[str, str]:
    """The option that reads a frame as a fitted FPGrowthModel does."""
    column = source.getItemsCol() if hasattr(type(source), "getItemsCol") else None  # type: ignore[attr-defined]
    return {"item_column": column} if column and column in getattr(data, "columns", ()) else {}


def _pandas_column(column: Any) -> pl.Series:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiu":
        return pl.Series(column.to_numpy(), nan_to_null=True)
    return _column(column.astype(object).where(column.notna(), None).tolist())


def _column(cells: list[Any]) -> pl.Series:
    if any(map(_is_collection, cells)):
        return _lists([cell if _is_collection(cell) else [cell] for cell in cells])
    return pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)


def _is_collection(cell: object) -> bool:
    return isinstance(cell, Collection) and not isinstance(cell, str | bytes)


def _lists(cells: Sequence[Collection[Any]]) -> pl.Series:
    """A list column: of numbers if all its members are, and otherwise of text."""
    members = list(chain.from_iterable(cells))
    kinds: set[type] = set(map(type, members))
    if kinds and bool not in kinds and all(issubclass(kind, Real) for kind in kinds):
        values = pl.Series(np.array(members), nan_to_null=True)
    elif kinds <= {str, type(None)}:
        values = pl.Series(members, dtype=pl.String)
    else:
        values = pl.Series([member if member is None else as_text("an item", member) for member in members])
    return IntSets.from_sizes(np.fromiter(map(len, cells), np.int64), []).nest(values)
