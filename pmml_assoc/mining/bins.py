"""Numbers as items: the columns that `mine` is told to bin, and those that it must ask about."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, pairwise
from numbers import Integral, Real
from typing import TypeAlias

import numpy as np
import polars as pl

from ..data.coded_transactions import CodedTransactions
from ..data.derived_columns import read_numbers
from ..data.fields.treatments import Treatment
from ..data.loading import Data, as_transactions
from ..data.matching import match
from ..data.options import ReadingOptions
from ..data.sources.frames import is_frame
from ..data.table_items import TableItems
from ..data.treatment_notes import row_label
from ..errors import DataError, UsageError
from ..finding_codes.fields import COLUMN_BINNED
from ..findings import Finding
from ..int_sets import Floats
from ..model import AssociationModel, Field, Item
from ..model.expressions import Bin, Discretize, Interval
from ..model.fields import field_and_category
from ..model.item_names import UNKNOWN, pair_up, text
from ..runtime.files import is_file
from ..wording import first_few, option, plural

Bins: TypeAlias = Mapping[str, int | Iterable[float]]
"""For each column, a number of bins of equal frequency, or the cuts between its bins."""

MOST_CODES = 10
"""A column with more different numbers than this is taken for measurements."""
MOST_BINS = 1000
_UNIT = r"( ?[\p{Sc}%] ?)?"
"""A currency sign or a percent sign, if there is one."""
_NUMBER = rf"^[+-]?{_UNIT}((0|[1-9][0-9]*)([.,][0-9]+)*|\.[0-9]+)([eE][+-]?[0-9]+)?{_UNIT}$"
"""With a leading zero, as in a postcode, digits are no number."""
_LABEL_DIGITS = 6


@dataclass(frozen=True)
class BinnedData:
    data: CodedTransactions
    """With the items of the bins in place of the numbers."""
    fields: Mapping[str, tuple[Field, Field]] = field(default_factory=dict)
    """For each binned column, the field that reads it and the field of its bins."""

    def renamed(self, names: list[str] | None) -> list[str] | None:
        """These names of items and fields, with that of its bins in place of each binned column's."""
        return names and [self.fields[name][1].name if name in self.fields else name for name in names]

    def declared_in(self, model: AssociationModel) -> AssociationModel:
        """A model that was mined from `data`, changed so that it reads the numbers themselves."""
        if not self.fields:
            return model
        bands = {band.name: band for _, band in self.fields.values()}
        inputs = [each for each in model.fields if each.name not in bands]
        inputs += [source for source, _ in self.fields.values()]
        names = {*bands, *(each.name for each in inputs)}
        items = tuple(_by_value_alone(item, names) for item in model.items)
        itemsets = replace(model.itemsets, items=items)
        rules = replace(model.rules, itemsets=itemsets)
        return replace(model, rules=rules, itemsets=itemsets, items=items, fields=(*inputs, *bands.values()))


def _by_value_alone(item: Item, field_names: Collection[str]) -> Item:
    """PMML4S refuses an item whose `field` has bins, and arules a file where only some items have one."""
    plain = replace(item, field=None, category=None)
    return plain if field_and_category(plain, field_names) == (item.field, item.category) else item


def load_binned(
    source: Data, bins: Bins | None, categorical: str | Collection[str], reading: ReadingOptions
) -> BinnedData:
    """The data with these columns binned. Any other column of measurements must be named `categorical`."""
    if bins is not None and not isinstance(bins, Mapping):
        raise UsageError(f"{option('bins')} must map columns to their bins, as in {{'age': 4}}, not {bins!r}")
    bins = {str(name): wanted for name, wanted in (bins or {}).items()}
    codes = [categorical] if isinstance(categorical, str) else list(map(str, categorical))
    if both := [name for name in codes if name in bins]:
        raise UsageError(f"{first_few(both, repr)} cannot be both binned and categorical")
    if codes and not reading.get("layout") and (is_file(source) or is_frame(source)):
        reading = reading | {"layout": "table"}  # only a table has such columns
    data = as_transactions(source, raw_columns=list(bins), **reading)
    if not len(data):
        raise DataError("the data holds no transactions")
    binned = _binned(data, bins) if bins or data.raw is not None else BinnedData(data)
    _refuse_measurements(binned.data, _columns(codes, list(binned.data.columns)).values())
    return binned


def _binned(data: CodedTransactions, bins: Bins) -> BinnedData:
    fields: dict[str, tuple[Field, Field]] = {}
    notes = []
    table = TableItems(data)
    for name, column in _columns(bins, table.headers).items():
        source = Field(column, optype="continuous", data_type="double")
        typed = table.column(column, source)
        cuts = _cuts(column, bins[name], _numbers(data, source, typed))
        taken = {*table.headers, *(band.name for _, band in fields.values())}
        band = Field(_new_name(column, taken), expression=Discretize(column, bins_at(cuts)))
        fields[column] = replace(source, missing_values=_words_for_missing(typed)), band
        notes.append(_note(column, band.name, cuts, bins[name]))
    data = _with_bands(data, table.headers, fields)
    return BinnedData(replace(data, notes=(*data.notes, *notes)), fields)


def _columns(names: Collection[str], headers: Sequence[str]) -> dict[str, str]:
    columns = pair_up(names, headers)
    if unknown := [name for name in names if name not in columns]:
        known = f"those that give items are {first_few(headers, repr)}" if headers else "the data is no table"
        raise UsageError(f"there is no column {first_few(unknown, repr)}: {known}")
    return {name: columns[name] for name in names}


def _numbers(data: CodedTransactions, source: Field, typed: pl.Series) -> Floats:
    values = read_numbers(Treatment(source), typed)
    if len(rows := np.flatnonzero(values.faults).tolist()):
        raise DataError(
            f"cannot bin {source.name!r}: {row_label(data, rows[0])} has {typed[rows[0]]!r}, "
            "which is not clearly a number. Write numbers like 1234.5, with no unit or thousands separator"
        )
    return values.array[np.isfinite(values.array)]


def _words_for_missing(typed: pl.Series) -> tuple[str, ...]:
    """Those such as `NA` that the column has. The file lists them, so that other programs know them too."""
    if typed.dtype != pl.String:
        return ()
    words = text(typed.filter(typed.cast(pl.Float64, strict=False).is_null()).unique()).str.strip_chars()
    return tuple(sorted({word for word in words if word and word.lower() in UNKNOWN}))


def _cuts(column: str, wanted: int | Iterable[float], numbers: Floats) -> list[float]:
    if isinstance(wanted, Integral):
        if not 2 <= int(wanted) <= MOST_BINS:
            raise UsageError(f"{column!r} can have from 2 to {MOST_BINS:,} bins, not {wanted}")
        if not (cuts := equal_frequency_cuts(numbers, int(wanted))):
            raise DataError(f"cannot bin {column!r}: it has fewer than two different numbers")
        return cuts
    given = list(wanted) if isinstance(wanted, Iterable) else []
    are_numbers = all(isinstance(cut, Real) and math.isfinite(cut) for cut in given)
    if not (0 < len(given) < MOST_BINS and are_numbers and all(a < b for a, b in pairwise(given))):
        raise UsageError(
            f"{column!r} needs a number of bins, or a list of up to {MOST_BINS - 1} cuts "
            f"in rising order, not {wanted!r}"
        )
    return list(map(float, given))


def equal_frequency_cuts(numbers: Floats, bins: int) -> list[float]:
    """Equal numbers stay together, so there may be fewer bins. Each cut is as round as its gap allows.

    >>> equal_frequency_cuts(np.array([18, 27.5, 33.1, 41, 41, 78]), 3)
    [30.0, 40.0]
    """
    distinct, counts = np.unique(numbers, return_counts=True)
    below_gap = np.cumsum(counts)[:-1]
    if not len(below_gap):
        return []
    gaps = {int(np.abs(below_gap * bins - len(numbers) * part).argmin()) for part in range(1, bins)}
    return [_roundest(float(distinct[gap]), float(distinct[gap + 1])) for gap in sorted(gaps)]


def _roundest(low: float, high: float) -> float:
    """A number of few digits that is above `low` and at most `high`."""
    if low < 0 <= high:
        return 0.0
    candidates = (
        float(f"{near:.{digits}g}") for digits in range(1, 17) for near in (high, low / 2 + high / 2)
    )
    return next((cut for cut in candidates if low < cut <= high), high)


def bins_at(cuts: Sequence[float]) -> list[Bin]:
    """Bins that are closed on the left, and between them hold every number.

    >>> [each.value for each in bins_at([1 / 3, 60.0])]
    ['<0.333333', '[0.333333,60)', '>=60']
    """
    all_labels = ([_label(cut, digits) for cut in cuts] for digits in count(_LABEL_DIGITS))
    labels = next(labels for labels in all_labels if len(set(labels)) == len(cuts))
    inner = zip(pairwise(labels), pairwise(cuts), strict=True)
    return [
        Bin(f"<{labels[0]}", Interval(None, cuts[0], "openOpen")),
        *(Bin(f"[{left},{right})", Interval(*ends)) for (left, right), ends in inner),
        Bin(f">={labels[-1]}", Interval(cuts[-1], None)),
    ]


def _label(cut: float, digits: int) -> str:
    """Rounded to so many digits, but never before the decimal point."""
    return f"{cut:.{max(digits, min(len(f'{abs(cut):.0f}'), 15))}g}"


def _new_name(column: str, taken: Collection[str]) -> str:
    name = f"{column.replace('=', '_')}_band"  # an item's first `=` ends the name of its field
    return next(new for number in count(1) if (new := f"{name}{number if number > 1 else ''}") not in taken)


def _note(column: str, band: str, cuts: Sequence[float], wanted: object) -> Finding:
    labels = first_few([each.value for each in bins_at(cuts)])
    message = f"put {column!r} into {plural(len(cuts) + 1, 'bin')}, as {band!r}: {labels}"
    if isinstance(wanted, Integral) and len(cuts) + 1 < int(wanted):
        message += f". It has too few different numbers for {wanted} bins of equal frequency"
    return COLUMN_BINNED.finding(message)


def _with_bands(
    data: CodedTransactions, headers: Sequence[str], fields: Mapping[str, tuple[Field, Field]]
) -> CodedTransactions:
    """The bins are filled as they will be when the model is applied, by a model that has only its fields."""
    declared = [Field(name) for name in headers if name not in fields]
    declared += [each for pair in fields.values() for each in pair]
    any_name = next((each.name for each in declared if each.derived), headers[0])
    model = AssociationModel(items=[Item(f"{any_name}=", field=any_name, category="any")], fields=declared)
    return match(data, model).data


def _refuse_measurements(data: CodedTransactions, categorical: Collection[str]) -> None:
    """Measurements are mostly numbers: several with a decimal among them, or more than `MOST_CODES`."""
    if all(data.columns.values()):
        return
    category = pl.col("category")
    is_number = category.str.contains(_NUMBER)
    has_decimals = is_number & category.str.contains(r"[.,][0-9]*[1-9]")
    most_codes = pl.when(has_decimals.any()).then(1).otherwise(MOST_CODES)
    measured = (
        data.items.filter(
            ~category.str.to_lowercase().is_in(list(UNKNOWN)), ~pl.col("field").is_in(list(categorical))
        )
        .group_by("field", maintain_order=True)
        .agg(found=(is_number.mean() > 0.5) & (is_number.sum() > most_codes))
        .filter("found")["field"]
        .to_list()
    )
    if measured:
        subject = "column {} holds" if len(measured) == 1 else "columns {} hold"
        raise DataError(
            f"{subject.format(first_few(measured, repr))} measurements, and each number would be an item. "
            f"Give {option('bins', dict.fromkeys(measured, 4))} for 4 bins of equal frequency, "
            "or cuts in place of the 4. "
            f"If the numbers are codes, give {option('categorical', measured)}"
        )
