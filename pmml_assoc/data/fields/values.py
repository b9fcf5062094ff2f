"""A field's values in any number of rows, and PMML's data types."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from ...int_sets import Floats, Ints, Mask
from ...model.item_names import Spellings, key, truth

TYPES = ("boolean", "integer", "float", "double", "string")
"""The types that we compute with, narrowest first. Dates and times are only ever compared as text."""
_NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)", re.ASCII | re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"[+-]?\d+", re.ASCII)
_EXACT_INTEGERS = 2**53
"""From here on, one double stands for several whole numbers."""


class Fault(IntEnum):
    """What went wrong in computing a value. Where several things did, the last in this list is told."""

    NONE = 0
    MISSING_ARGUMENT = 1
    """The only one that has a result, which is a missing value. JPMML rejects such a row."""
    INVALID_RESULT = 2
    REPEATED_KEY = 3
    WRONG_TYPE = 4


@dataclass(frozen=True)
class FieldValues:
    data_type: str
    array: Floats
    """A number, 1 or 0 for true or false, or the position of a text in `labels`. NaN is a missing value."""
    faults: Ints
    labels: Sequence[str] = ()
    ranking: Sequence[str] = ()
    """The texts of an ordinal field, from the least to the greatest."""

    @classmethod
    def of(cls, data_type: str, array: Floats, labels: Sequence[str] = ()) -> FieldValues:
        return cls(data_type, array, np.zeros(len(array), np.int8), labels)

    @classmethod
    def of_texts(cls, texts: Sequence[str | None]) -> FieldValues:
        positions = [math.nan if text is None else position for position, text in enumerate(texts)]
        return cls.of("string", np.array(positions, float), [text or "" for text in texts])

    @classmethod
    def repeated(cls, text: str | None, data_type: str | None, rows: int) -> FieldValues:
        """One value in every row. With no `data_type`, it is a number if it looks like one."""
        value = cls.of_texts([text]).cast(data_type or apparent_type(text))
        return value.take(np.zeros(rows, np.intp))

    def __len__(self) -> int:
        return len(self.array)

    @property
    def is_text(self) -> bool:
        return self.data_type == "string"

    @property
    def missing(self) -> Mask:
        return np.isnan(self.array)

    def take(self, rows: Ints) -> FieldValues:
        return replace(self, array=self.array[rows], faults=self.faults[rows])

    def by_label(self, results: Iterable[float]) -> Floats:
        """For text: from a result for each label, the result for each row. A missing value gives NaN."""
        positions = np.where(self.missing, len(self.labels), self.array).astype(np.intp)
        return np.array([*results, math.nan], float)[positions]

    def distinct(self) -> tuple[list[str | None], Ints]:
        """The values as text, with None for a missing one, and the position of each row's among them."""
        if self.is_text:
            return [*self.labels, None], np.where(self.missing, len(self.labels), self.array).astype(np.intp)
        numbers, positions = np.unique(self.array, return_inverse=True)
        return [as_text(number, self.data_type) for number in numbers.tolist()], positions

    def with_fault(self, rows: Mask, fault: Fault) -> FieldValues:
        return replace(self, faults=np.maximum(self.faults, rows * np.int8(fault)))

    def after(self, *inputs: FieldValues) -> FieldValues:
        """These values, with the faults of those that they were computed from."""
        faults = self.faults
        for values in inputs:
            faults = np.maximum(faults, values.faults)
        return replace(self, faults=faults)

    def cast(self, data_type: str) -> FieldValues:
        """The values in another type. One that has no equal there is missing, with a fault."""
        if data_type == self.data_type:
            return self
        if data_type == "string":
            texts, positions = self.distinct()
            return FieldValues.of_texts(texts).take(positions).after(self)
        numbers = self.array
        if self.is_text:
            numbers = self.by_label(parse(label, data_type) for label in self.labels)
        result = FieldValues(data_type, fitted(numbers, data_type), self.faults)
        return result.with_fault(result.missing & ~self.missing, Fault.WRONG_TYPE)

    def as_numbers(self) -> FieldValues:
        return self.cast("double") if self.is_text else self

    def replaced(self, rows: Mask, other: FieldValues) -> FieldValues:
        """These values, but the other's in those rows, in a type that holds both."""
        if other.missing.all():
            other = replace(other, data_type=self.data_type, labels=())
        data_type = other.data_type if self.missing.all() else widest([self, other])
        own, other = self.cast(data_type), other.cast(data_type)
        labels = {
            label: position for position, label in enumerate(dict.fromkeys([*own.labels, *other.labels]))
        }
        mine, theirs = (
            v.by_label(labels[label] for label in v.labels) if v.is_text else v.array for v in (own, other)
        )
        faults = np.where(rows, other.faults, own.faults)
        return replace(own, array=np.where(rows, theirs, mine), faults=faults, labels=list(labels))

    def filled(self, rows: Mask, text: str | None) -> FieldValues:
        """These values, but this one in those rows: in their type, if it fits. Faults stay."""
        if not rows.any():
            return self
        fits = text is None or self.is_text or not np.isnan(fitted_text(text, self.data_type))
        value = FieldValues.repeated(text, self.data_type if fits else None, len(self))
        return self.replaced(rows, value).after(self)


class ValueList:
    """Values that a model lists as text, to be looked for among a field's values by the field's type."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._spellings = Spellings(texts)
        self._numbers: dict[str, tuple[Floats, Ints]] = {}

    def positions(self, values: FieldValues) -> Ints:
        """For each row, the position of the first listed value that equals its own, or else -1."""
        if not self._texts:
            return np.full(len(values), -1)
        if values.is_text:
            found = values.by_label(next(iter(self._spellings.get(label)), -1) for label in values.labels)
            return np.where(values.missing, -1, found).astype(np.intp)
        numbers, firsts = self._sorted_numbers(values.data_type)
        nearest = np.minimum(np.searchsorted(numbers, values.array), len(numbers) - 1)
        return np.where(numbers[nearest] == values.array, firsts[nearest], -1)

    def holds(self, values: FieldValues) -> Mask:
        return self.positions(values) >= 0

    def _sorted_numbers(self, data_type: str) -> tuple[Floats, Ints]:
        if data_type not in self._numbers:
            numbers = FieldValues.of_texts(self._texts).cast(data_type).array
            self._numbers[data_type] = np.unique(numbers, return_index=True)
        return self._numbers[data_type]


def widest(values: Iterable[FieldValues]) -> str:
    return max((each.data_type for each in values), key=TYPES.index)


def parse(text: str, data_type: str) -> float:
    """The number that a text spells, or NaN. True and false count as 1 and 0."""
    text = key(text)
    if data_type == "boolean" or text.lower() in ("true", "false"):
        state = truth(text)
        return math.nan if state is None else float(state)
    return float(text) if _NUMBER.fullmatch(text) else math.nan


def fitted(numbers: Floats, data_type: str) -> Floats:
    """The numbers as this type holds them, with NaN for those that it cannot."""
    if data_type == "float":
        with np.errstate(over="ignore"):
            return numbers.astype(np.float32).astype(float)
    if data_type == "integer":
        return np.where((numbers == np.floor(numbers)) & (np.abs(numbers) < _EXACT_INTEGERS), numbers, np.nan)
    if data_type == "boolean":
        return np.where((numbers == 0) | (numbers == 1), numbers, np.nan)
    return numbers


def fitted_text(text: str, data_type: str) -> float:
    return float(fitted(np.array([parse(text, data_type)]), data_type)[0])


def as_text(number: float, data_type: str) -> str | None:
    """A number as the scoring programs spell it, which matters once it is joined to other text.

    >>> as_text(2, "integer"), as_text(2, "double"), as_text(12345678, "double"), as_text(1, "boolean")
    ('2', '2.0', '1.2345678E7', 'true')
    """
    if math.isnan(number):
        return None
    if data_type == "boolean":
        return "true" if number else "false"
    if data_type == "integer":
        return str(int(number))
    if math.isinf(number):
        return "Infinity" if number > 0 else "-Infinity"
    typed = np.float32(number + 0) if data_type == "float" else np.float64(number + 0)  # -0 + 0 is 0
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return np.format_float_positional(typed, trim="0")
    digits, exponent = np.format_float_scientific(typed, trim="0").split("e")
    return f"{digits}E{int(exponent)}"


def apparent_type(text: str | None) -> str:
    if text is None or not _NUMBER.fullmatch(text):
        return "string"
    return "integer" if _WHOLE_NUMBER.fullmatch(text) and abs(float(text)) < _EXACT_INTEGERS else "double"
