"""What a field makes of the values that it is given: its type, then invalid, outlying and missing values."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import ModelError
from ...int_sets import Floats, Mask
from ...model import Field
from ...model.expressions import Interval
from ...model.item_names import UNKNOWN, Spellings, key
from .values import TYPES, FieldValues, ValueList

_INVALID_VALUE_TREATMENTS = ("returnInvalid", "asIs", "asMissing", "asValue")
OUTLIER_TREATMENTS = ("asIs", "asMissingValues", "asExtremeValues")
DECIMAL_COMMA = re.compile(r"\s*[+-]?(?![1-9]\d{0,2},\d{3}\s*$)\d+,\d+\s*", re.ASCII)
"""Such as 25,36 or 0,125. The comma in 1,234 may mark thousands, so that is no number."""


@dataclass(frozen=True)
class Treated:
    values: FieldValues
    """A value that stays although it is not of the field's type is missing here, with a fault."""
    rejected: Mask
    """Where PMML says that the row has no result. We go on with the value as it is, and say so."""
    missing: Mask
    """Where the value given is blank, or listed as missing."""
    replaced: Mask
    """Where an invalid value or an outlier gave way to another value, or to none."""

    def without(self, rows: Mask) -> Treated:
        """With nothing to say of these rows."""
        return Treated(self.values, self.rejected & ~rows, self.missing & ~rows, self.replaced & ~rows)

    def is_notable(self, field: Field) -> bool:
        """Whether anything happened that a reader of the data would not expect."""
        is_mended = bool(field.missing_values) or field.missing_value_replacement is not None
        return bool(self.rejected.any() or self.replaced.any() or (is_mended and self.missing.any()))


class Treatment:
    """One field's treatments. `read` gives texts their type, and `apply` does the rest."""

    def __init__(self, field: Field) -> None:
        if part := unsupported_treatment(field):
            raise ModelError(f"field {field.name!r} has {part}, which is not supported")
        self.field = field
        self.data_type = field.data_type if field.data_type in TYPES else "string"
        self._valid = ValueList(field.values)
        self._invalid = ValueList(field.invalid_values)
        self._missing = ValueList(field.missing_values)
        self._missing_texts = Spellings(field.missing_values)

    @property
    def is_idle(self) -> bool:
        """Whether every text but the empty one stays as it is."""
        field = self.field
        lists_count = (
            field.invalid_value_treatment in ("asMissing", "asValue") or field.invalid_value_replacement
        )
        mends = field.missing_values or field.missing_value_replacement is not None
        return self.data_type == "string" and not (lists_count or mends)

    @property
    def may_reject(self) -> bool:
        field = self.field
        is_required = field.missing_value_treatment == "returnInvalid"
        return bool(field.values or field.invalid_values or is_required) or self.data_type != "string"

    def of_texts(self, texts: Sequence[str | None]) -> Treated:
        return self.apply(self.read(texts))

    def read(self, texts: Sequence[str | None]) -> FieldValues:
        present = [None if text is None or self._is_blank(text) else self._respelt(text) for text in texts]
        return FieldValues.of_texts(present).cast(self.data_type)

    def read_numbers(self, numbers: Floats) -> FieldValues:
        """As `read`, for a field of numbers whose texts have been parsed in bulk."""
        if self.field.missing_values:  # such as -0.5 in a field of whole numbers
            numbers = np.where(self._missing.holds(FieldValues.of("double", numbers)), np.nan, numbers)
        return FieldValues.of("double", numbers).cast(self.data_type)

    def _respelt(self, text: str) -> str:
        is_number = self.data_type != "string" and text not in self.field.invalid_values
        return text.replace(",", ".") if is_number and DECIMAL_COMMA.fullmatch(text) else text

    def _is_blank(self, text: str) -> bool:
        if self.data_type == "string":
            return not key(text)
        is_usual_gap = key(text).lower() in UNKNOWN and text not in self.field.invalid_values
        return is_usual_gap or bool(self._missing_texts.get(text))

    def apply(self, given: FieldValues) -> Treated:
        field = self.field
        is_wrong_type = given.faults > 0
        missing = (given.missing & ~is_wrong_type) | self._missing.holds(given)
        invalid = ~missing & (is_wrong_type | ~self._is_valid(given))
        values, outlying = self._without_outliers(given, valid=~missing & ~invalid)
        rejected = missing & (field.missing_value_treatment == "returnInvalid")
        replaced = outlying
        emptied = missing | (outlying & (field.outliers == "asMissingValues"))

        if field.invalid_value_treatment == "asMissing":
            emptied, replaced = emptied | invalid, replaced | invalid
        elif field.invalid_value_treatment == "returnInvalid":
            rejected = rejected | invalid
        elif field.invalid_value_replacement is not None:
            values, replaced = self._put(values, invalid, field.invalid_value_replacement), replaced | invalid
        else:
            rejected = rejected | is_wrong_type

        values = self._put(values, emptied, field.missing_value_replacement)
        return Treated(with_ranking(values, field), rejected, missing, replaced)

    def _is_valid(self, values: FieldValues) -> Mask:
        valid: Mask = np.full(len(values), not (self.field.values or self.field.intervals))
        valid |= self._valid.holds(values)
        for interval in self.field.intervals:
            valid |= _within(values.array, interval)
        valid &= ~self._invalid.holds(values)
        return valid

    def _without_outliers(self, values: FieldValues, valid: Mask) -> tuple[FieldValues, Mask]:
        """The values with each valid outlier moved to its limit, and where those are."""
        field = self.field
        if field.outliers == "asIs":
            return values, np.zeros(len(values), bool)
        low = -np.inf if field.low_value is None else field.low_value
        high = np.inf if field.high_value is None else field.high_value
        outlying = valid & ((values.array < low) | (values.array > high))
        limits = FieldValues.of("double", np.clip(values.array, low, high)).cast(self.data_type)
        return values.replaced(outlying, limits), outlying

    def _put(self, values: FieldValues, rows: Mask, text: str | None) -> FieldValues:
        if not rows.any():
            return values
        return values.replaced(rows, FieldValues.repeated(text, self.data_type, len(values)))


def with_ranking(values: FieldValues, field: Field) -> FieldValues:
    return replace(values, ranking=field.values) if field.optype == "ordinal" else values


def _within(numbers: Floats, interval: Interval) -> Mask:
    left = -np.inf if interval.left is None else interval.left
    right = np.inf if interval.right is None else interval.right
    above = numbers >= left if interval.includes_left else numbers > left
    below = numbers <= right if interval.includes_right else numbers < right
    return above & below


def unsupported_treatment(field: Field) -> str | None:
    """The part of an input field's definition that we cannot apply, if any."""
    has_numbers = field.data_type in ("integer", "float", "double")
    if field.unsupported and not field.derived:
        return field.unsupported
    if field.invalid_value_treatment not in _INVALID_VALUE_TREATMENTS:
        return f"invalidValueTreatment={field.invalid_value_treatment!r}"
    if field.invalid_value_treatment == "asValue" and field.invalid_value_replacement is None:
        return "invalidValueTreatment='asValue' with no invalidValueReplacement"
    if field.outliers not in OUTLIER_TREATMENTS or (field.outliers != "asIs" and not has_numbers):
        return f"outliers={field.outliers!r} with dataType={field.data_type!r}"
    if field.intervals and not has_numbers:
        return f"an Interval with dataType={field.data_type!r}"
    return None
