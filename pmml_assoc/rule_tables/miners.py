"""Rules as miners hand them over, each kind as a plain frame, and the quirks of each miner."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from itertools import chain
from numbers import Real
from typing import Any, Unpack

import numpy as np
import polars as pl

from ..auditing.comparison import compare
from ..counting.model_counts import Counts
from ..data.loading import Data
from ..data.options import ReadingOptions
from ..data.sources.frames import pandas_column
from ..data.sources.spark_frames import collected, is_spark
from ..errors import DataError, ModelError, UsageError
from ..int_sets import IntSets
from ..model import AssociationModel, AssociationRule, Item
from ..model.arguments import as_text
from ..wording import option
from .headings import SIDES


def _package_of(thing: object) -> str:
    """Tells other libraries' objects without importing those libraries."""
    return type(thing).__module__.partition(".")[0]


def frame_or_rules(source: Any) -> pl.DataFrame | list[AssociationRule]:
    """A frame under the source's own column names, unless it is made of our own objects."""
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return source.lazy().collect()
    if _package_of(source) == "pandas" and hasattr(source, "columns"):
        if "ordered_statistics" in source.columns:
            source = source.assign(ordered_statistics=source["ordered_statistics"].map(str))
        return pl.DataFrame(pandas_column(cells, _column).alias(str(name)) for name, cells in source.items())
    if _package_of(source) == "pyspark":
        return _from_spark(source)
    if hasattr(source, "__arrow_c_stream__"):
        return pl.DataFrame(source)
    if isinstance(source, Mapping) or not isinstance(source, Iterable):
        raise UsageError(f"expected pairs, a table of rules or a path, not {type(source).__name__}")
    match source:
        case tuple([dict(), list(rules)]):  # efficient-apriori returns its itemsets and its rules
            return _from_rows(rules, ordered=True)
    return _from_rows(list(source), ordered=not isinstance(source, Set))


def _from_rows(rows: list[Any], *, ordered: bool) -> pl.DataFrame | list[AssociationRule]:
    """Rules given one by one. Those that came in no order are sorted, so that every run gives one model."""
    if rows and all(isinstance(row, AssociationRule) for row in rows):
        return rows if ordered else sorted(rows, key=repr)
    for is_of_kind, to_frame in _KINDS_OF_ROW:
        if rows and all(map(is_of_kind, rows)):
            return to_frame(rows)
    return _from_pairs(rows, ordered=ordered)


def _from_pairs(pairs: list[Any], *, ordered: bool) -> pl.DataFrame | list[AssociationRule]:
    for pair in pairs:
        if isinstance(pair, str | bytes) or not isinstance(pair, Sequence) or len(pair) != 2:
            raise ModelError(f"a rule is a pair such as (['milk'], ['bread']), not {pair!r}")
    sides: list[Any] = [side if _is_collection(side) else [side] for side in chain.from_iterable(pairs)]
    if any(isinstance(item, Item) for side in sides for item in side):
        return _from_rows(list(map(AssociationRule, sides[::2], sides[1::2])), ordered=ordered)
    lists = _lists(sides)
    frame = pl.DataFrame({"antecedent": lists[::2], "consequent": lists[1::2]})
    return frame if ordered else sorted_by_items(frame)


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


def _from_mappings(rows: list[Any]) -> pl.DataFrame:
    return pl.DataFrame(_column([row.get(name) for row in rows]).alias(name) for name in rows[0])


def _from_apyori(records: list[Any]) -> pl.DataFrame:
    statistics = [str(record.ordered_statistics) for record in records]
    return pl.DataFrame({"support": [record.support for record in records], "ordered_statistics": statistics})


_KINDS_OF_ROW: list[tuple[Callable[[Any], bool], Callable[[list[Any]], pl.DataFrame]]] = [
    (lambda row: isinstance(row, Mapping), _from_mappings),
    (lambda row: _package_of(row) == "efficient_apriori", _from_efficient_apriori),
    (lambda row: hasattr(row, "ordered_statistics"), _from_apyori),
]
"""How to tell each kind, and what makes a frame of it."""


def _from_spark(source: Any) -> pl.DataFrame:
    """A frame of rules, or a fitted FPGrowthModel. Sorted, since Spark's order varies from run to run."""
    fitted = hasattr(type(source), "associationRules")
    if not (fitted or is_spark(source)):
        raise UsageError(f"expected a fitted FPGrowthModel or its rules, not {type(source).__name__}")
    rules = source.associationRules if fitted else source
    frame = sorted_by_items(collected(rules))
    if fitted and frame.height:
        n = _transactions_seen(source, frame.row(0, named=True))
        frame = frame.with_columns(number_of_transactions=n)
    return frame


def _transactions_seen(fitted: Any, rule: dict[str, Any]) -> int:
    """An FPGrowthModel does not say how many transactions it saw, but a consequent's count and share do."""
    single_items = fitted.freqItemsets.where("size(items) = 1")
    count = single_items.where(single_items["items"][0] == rule["consequent"][0]).first()["freq"]
    n: int = round(count * rule["lift"] / rule["confidence"])
    return n


def sorted_by_items(frame: pl.DataFrame) -> pl.DataFrame:
    """Rules that came in no order, by their items."""
    sides = [column for column in frame if column.name in SIDES and column.dtype == pl.List]
    keys = [pl.lit(side.list.eval(pl.element().sort())) for side in sides]
    return frame.sort(keys) if keys else frame


def reading_like_spark(source: Any, data: object) -> dict[str, str]:
    """If the rules are a fitted FPGrowthModel, the option that reads the column of `data` that it mined."""
    if hasattr(type(source), "getItemsCol") and source.getItemsCol() in getattr(data, "columns", ()):
        return {"item_column": source.getItemsCol()}
    return {}


def counts_unless_positions(model: AssociationModel, data: Data, **reading: Unpack[ReadingOptions]) -> Counts:
    """The counts of rules whose items may be mlxtend's column positions, if the data disproves that."""
    try:
        counts = Counts.of(model, data, **reading)
    except DataError as error:
        raise DataError(f"{error.args[0]}. Also, {positions_message()}") from error
    wrong = compare(model, counts).only("error")
    # That the data gives the same supports is the only proof that the numbers are products.
    if not (wrong.ok and model.rows.table["support"].count()):
        raise ModelError(positions_message(), wrong)
    return counts


def positions_message() -> str:
    return (
        "the items are whole numbers, which may be the column positions that mlxtend gives by default: "
        "mine again with use_colnames=True or, if they are the products' own numbers, "
        f"give {option('numbered_items', True)}"
    )


def _column(cells: list[Any]) -> pl.Series:
    """A column of lists if any cell is a collection, and otherwise of text."""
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
