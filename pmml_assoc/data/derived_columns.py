"""Computing a model's derived fields from whole columns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from ..errors import DataError
from ..finding_codes.fields import ROW_REJECTED
from ..findings import Finding
from ..int_sets import Ints, IntSets
from ..model.item_names import text
from ..wording import plural
from .coded_transactions import CodedTransactions
from .fields.derivation import Derivation
from .fields.matcher import Matcher
from .fields.treatments import DECIMAL_COMMA, Treated, Treatment
from .fields.values import Fault, FieldValues
from .treatment_notes import GivenValues, row_label


def derived_columns(
    data: CodedTransactions, matcher: Matcher, plan: Derivation, columns: Mapping[str, pl.Series]
) -> tuple[dict[str, FieldValues], list[Finding]]:
    """The computed fields that give items, and the notes on their inputs. `columns` has the plan's inputs."""
    inputs = {}
    notes: list[Finding] = []
    for name, column in columns.items():
        treated, typed, positions = _treated(matcher.treatment(name), column)
        inputs[name] = treated.values.take(positions)
        if name not in matcher.categories:  # one that has items gets its notes along with them
            notes += GivenValues(data, matcher.fields[name], typed, one_each(positions)).notes(treated)
    known = plan.compute(inputs, len(data), matcher.calculator)

    def explained(name: str, row: int) -> str:
        cells = {source: text(column.slice(row, 1))[0] for source, column in columns.items()}
        return plan.explain(name, known[name].faults[row], cells)

    for name in filter(plan.computed.__contains__, matcher.needed_derived):
        if len(rows := np.flatnonzero(known[name].faults > Fault.MISSING_ARGUMENT).tolist()):
            raise DataError(f"in {row_label(data, rows[0])}, cannot compute {explained(name, rows[0])}")
        if len(rows := np.flatnonzero(known[name].faults).tolist()):
            more = f" and {plural(len(rows) - 1, 'more row')}" if len(rows) > 1 else ""
            message = (
                f"JPMML would reject {row_label(data, rows[0])}{more}, where it cannot compute "
                f"{explained(name, rows[0])}; here the function gives a missing value"
            )
            code = ROW_REJECTED.with_hint("give the Apply a mapMissingTo, or test with isMissing first")
            notes.append(code.finding(message, field=name, rows=len(rows)))
    return {name: known[name] for name in matcher.derived_results if name in plan.computed}, notes


def _treated(treatment: Treatment, column: pl.Series) -> tuple[Treated, pl.Series, Ints]:
    """Some values after and before the treatments, and each row's position among them."""
    if treatment.data_type in ("string", "boolean"):
        texts, positions = distinct_texts(column)
        return treatment.of_texts(texts.to_list()), texts, positions
    return treatment.apply(read_numbers(treatment, column)), column, np.arange(len(column))


def read_numbers(treatment: Treatment, column: pl.Series) -> FieldValues:
    """Plain numbers are parsed in bulk. The few other texts, such as `NA`, are read as one row's would be."""
    is_exact = column.dtype.is_integer() or column.dtype == pl.Float64
    numbers = (column if is_exact else text(column).str.strip_chars()).cast(pl.Float64, strict=False)
    values = treatment.read_numbers(numbers.to_numpy())
    others = (numbers.is_null() & column.is_not_null()).arg_true().to_numpy()
    if not len(others):
        return values
    texts, positions = distinct_texts(column.gather(others))
    _refuse_unclear_points(treatment.field.name, column, texts)
    rest = treatment.read(texts.to_list()).take(positions)
    array, faults = values.array.copy(), values.faults.copy()
    array[others], faults[others] = rest.array, rest.faults
    return replace(values, array=array, faults=faults)


def _refuse_unclear_points(name: str, column: pl.Series, other_texts: pl.Series) -> None:
    """Among numbers with decimal commas, the point in 1.234 may mark thousands."""
    if with_comma := next(filter(DECIMAL_COMMA.fullmatch, other_texts), None):
        texts = text(column)
        if len(unclear := texts.filter(texts.str.contains(r"^\s*[+-]?[1-9][0-9]{0,2}\.[0-9]{3}\s*$"))):
            raise DataError(
                f"{name!r} has a decimal comma in {with_comma!r}, so the point in {unclear[0]!r} may mark "
                "thousands. Write numbers like 1234.5, with no thousands separator"
            )


def distinct_texts(column: pl.Series) -> tuple[pl.Series, Ints]:
    """A column's distinct values as text, empty for none, and each row's position among them."""
    texts = text(column).fill_null("")
    distinct = texts.unique(maintain_order=True)
    return distinct, texts.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int32)


def one_each(members: Ints) -> IntSets:
    """A set of one for each of the members."""
    return IntSets(np.arange(len(members) + 1), members.astype(np.int32, copy=False))
