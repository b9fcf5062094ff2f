"""Computing an expression for any number of rows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise

import numpy as np

from ...int_sets import Ints, Mask
from ...model.expressions import (
    Apply,
    Constant,
    Discretize,
    Expression,
    FieldRef,
    MapValues,
    NormContinuous,
    NormDiscrete,
    parts_of,
)
from ...wording import plural
from .functions import BUILT_INS, distinct_combinations
from .treatments import OUTLIER_TREATMENTS
from .values import TYPES, Fault, FieldValues, ValueList

Known = Mapping[str, FieldValues]
"""The values of the fields that an expression reads."""


class Calculator:
    """Computes expressions. It keeps an index of each table and each list of bins, for the next row."""

    def __init__(self) -> None:
        self._indexes: dict[int, tuple[Expression, _BinIndex | LookUp]] = {}

    def __reduce__(self) -> tuple[type[Calculator], tuple[()]]:
        return Calculator, ()  # an index is found by an address, which another process does not share

    def _index(self, expression: Discretize | MapValues) -> _BinIndex | LookUp:
        if id(expression) not in self._indexes:
            index = _BinIndex(expression) if isinstance(expression, Discretize) else LookUp(expression)
            self._indexes[id(expression)] = expression, index  # held, so that its address is not used again
        return self._indexes[id(expression)][1]

    def values(self, expression: Expression, known: Known, rows: int) -> FieldValues:
        match expression:
            case Constant():
                return FieldValues.repeated(expression.value, expression.data_type, rows)
            case FieldRef():
                values = known[expression.field]
                return values.filled(values.missing, expression.map_missing_to)
            case Discretize():
                return self._index(expression).values([known[expression.field]])
            case MapValues():
                return self._index(expression).values([known[name] for name in expression.fields])
            case NormDiscrete():
                return _norm_discrete(expression, known[expression.field])
            case NormContinuous():
                return _norm_continuous(expression, known[expression.field].as_numbers())
            case Apply():
                return _apply(expression, [self.values(each, known, rows) for each in expression.arguments])


def _results(expression: Discretize | MapValues, texts: Sequence[str]) -> FieldValues:
    """These results, then the one for a missing value, and last the default, which position -1 gives."""
    results = FieldValues.of_texts([*texts, expression.map_missing_to, expression.default_value])
    return results.cast(expression.data_type or "string")


class _BinIndex:
    """The ends of a Discretize's bins split the numbers into stretches, each of which has one result.

    Stretch 2n + 1 is the n-th end itself, and stretch 2n is what lies between it and the end before.
    """

    def __init__(self, expression: Discretize) -> None:
        intervals = [each.interval for each in expression.bins]
        ends = sorted({end for each in intervals for end in (each.left, each.right) if end is not None})
        self._ends = np.array([*ends, np.inf, np.nan])  # NaN sorts last, so the last stretches are its own
        stretch_of = {end: 2 * position + 1 for position, end in enumerate(ends)}
        of_infinity = 2 * len(ends) + 1
        bins = np.full(2 * len(self._ends), -1)
        bins[of_infinity + 1 :] = len(intervals)
        for position, each in enumerate(intervals):  # of overlapping bins the last counts, as in JPMML
            first = 0 if each.left is None else stretch_of[each.left] + (not each.includes_left)
            last = of_infinity if each.right is None else stretch_of[each.right] - (not each.includes_right)
            bins[first : last + 1] = position
        self._results = _results(expression, [each.value for each in expression.bins]).take(bins)

    def values(self, inputs: Sequence[FieldValues]) -> FieldValues:
        numbers = inputs[0].as_numbers()
        next_end = np.searchsorted(self._ends, numbers.array)
        return self._results.take(2 * next_end + (self._ends[next_end] == numbers.array)).after(numbers)


class LookUp:
    """The table of a MapValues, indexed by its keys."""

    def __init__(self, expression: MapValues) -> None:
        self._expression = expression
        *self._keys, results = (
            [row[n] for row in expression.rows] for n in range(len(expression.fields) + 1)
        )
        self._key_lists = list(map(ValueList, self._keys))
        self._results = _results(expression, results)
        self._indexes: dict[tuple[str, ...], tuple[dict[tuple[int, ...], int], Mask]] = {}

    def values(self, inputs: Sequence[FieldValues]) -> FieldValues:
        types = tuple(each.data_type for each in inputs)
        if types not in self._indexes:
            self._indexes[types] = self._index(types)
        row_of_key, is_contradicted = self._indexes[types]
        codes = self._codes(inputs)
        firsts, combinations = distinct_combinations(codes)
        keys = zip(*(column[firsts].tolist() for column in codes), strict=True)
        positions = np.array([row_of_key.get(key, -1) for key in keys], np.intp)[combinations]
        positions[reduce(np.logical_or, (each.missing for each in inputs))] = len(self._expression.rows)
        results = self._results.take(positions).after(*inputs)
        return results.with_fault(is_contradicted[positions], Fault.REPEATED_KEY)

    def _codes(self, inputs: Sequence[FieldValues]) -> list[Ints]:
        return [keys.positions(values) for keys, values in zip(self._key_lists, inputs, strict=True)]

    def first_rows(self, types: Sequence[str]) -> list[int]:
        """For each row, the first that has the same key, if the fields have these types."""
        firsts: dict[tuple[int, ...], int] = {}
        return [
            row if -1 in key else firsts.setdefault(key, row) for row, key in enumerate(self._own_keys(types))
        ]

    def _own_keys(self, types: Sequence[str]) -> list[tuple[int, ...]]:
        """Each row's key as codes. -1 is for a text that is not of its field's type."""
        typed = [FieldValues.of_texts(keys).cast(kind) for keys, kind in zip(self._keys, types, strict=True)]
        return list(zip(*(codes.tolist() for codes in self._codes(typed)), strict=True))

    def _index(self, types: Sequence[str]) -> tuple[dict[tuple[int, ...], int], Mask]:
        """The first row of each key, and whether a later row with that key has another result."""
        rows, firsts = self._expression.rows, self.first_rows(types)
        is_contradicted = np.zeros(len(self._results), bool)
        is_contradicted[
            [first for first, row in zip(firsts, rows, strict=True) if rows[first][-1] != row[-1]]
        ] = True
        keys = zip(self._own_keys(types), firsts, strict=True)
        return {key: first for key, first in keys if -1 not in key}, is_contradicted


def _norm_discrete(expression: NormDiscrete, values: FieldValues) -> FieldValues:
    if_missing = np.nan if expression.map_missing_to is None else expression.map_missing_to
    indicators = np.where(values.missing, if_missing, ValueList([expression.value]).holds(values))
    return FieldValues("double", indicators, values.faults)


def _norm_continuous(expression: NormContinuous, numbers: FieldValues) -> FieldValues:
    xs, ys = np.array(expression.points).T
    x = numbers.array
    start = np.clip(np.searchsorted(xs, x) - 1, 0, len(xs) - 2)
    with np.errstate(all="ignore"):
        y = ys[start] + (x - xs[start]) / (xs[start + 1] - xs[start]) * (ys[start + 1] - ys[start])
    if expression.outliers == "asExtremeValues":
        y = np.select([x < xs[0], x > xs[-1]], [ys[0], ys[-1]], y)
    elif expression.outliers == "asMissingValues":
        y = np.where((x < xs[0]) | (x > xs[-1]), np.nan, y)
    if expression.map_missing_to is not None:
        y = np.where(numbers.missing, expression.map_missing_to, y)
    return FieldValues("double", y, numbers.faults)


def _apply(expression: Apply, arguments: Sequence[FieldValues]) -> FieldValues:
    result = BUILT_INS[expression.function].compute(*arguments)
    is_choice = expression.function == "if"
    inherited = result.faults if is_choice else _faults_of_arguments(expression, arguments)
    forgiven = np.zeros(len(result), bool)
    if expression.invalid_value_treatment == "asMissing":
        forgiven = result.faults == Fault.INVALID_RESULT
    if expression.map_missing_to is not None:
        lacking = _lacks_argument(arguments, result, is_choice)
        result, forgiven = result.filled(lacking, expression.map_missing_to), forgiven | lacking
    result = replace(result, faults=np.where(forgiven, inherited, np.maximum(result.faults, inherited)))
    return result.filled(result.missing, expression.default_value)


def _faults_of_arguments(expression: Apply, arguments: Sequence[FieldValues]) -> Ints:
    """With a `map_missing_to`, the arguments after a missing one are not looked at."""
    faults = np.zeros(len(arguments[0]), np.int8)
    for argument in reversed(arguments):
        is_last = argument.missing & (expression.map_missing_to is not None)
        faults = np.maximum(argument.faults, np.where(is_last, 0, faults))
    return faults


def _lacks_argument(arguments: Sequence[FieldValues], result: FieldValues, is_choice: bool) -> Mask:
    """Where an argument is missing. Of the branches of an `if`, only the one that is taken counts."""
    if not is_choice:
        return reduce(np.logical_or, (each.missing for each in arguments))
    has_no_branch: Mask = (arguments[0].cast("boolean").array == 0) & (len(arguments) == 2)
    return result.missing & ~has_no_branch


def unsupported_parts(expression: Expression) -> Iterator[str]:
    """Whatever in an expression we cannot compute, by name."""
    for part in parts_of(expression):
        if isinstance(part, Apply):
            yield from _unsupported_call(part)
        elif isinstance(part, NormContinuous):
            yield from _unsupported_scale(part)
        elif isinstance(part, MapValues) and not part.fields:
            yield "MapValues with no FieldColumnPair"
        elif isinstance(part, Constant | Discretize | MapValues) and part.data_type not in (None, *TYPES):
            yield f"dataType={part.data_type!r}"


def _unsupported_call(call: Apply) -> Iterator[str]:
    built_in = BUILT_INS.get(call.function)
    if built_in is None:
        yield f"the function {call.function!r}"
    elif not built_in.fewest_arguments <= len(call.arguments) <= built_in.most_arguments:
        yield f"the function {call.function!r} with {plural(len(call.arguments), 'argument')}"
    if call.invalid_value_treatment not in ("returnInvalid", "asIs", "asMissing"):
        yield f"Apply with invalidValueTreatment={call.invalid_value_treatment!r}"


def _unsupported_scale(scale: NormContinuous) -> Iterator[str]:
    if len(scale.points) < 2 or any(one[0] >= other[0] for one, other in pairwise(scale.points)):
        yield "NormContinuous without two or more LinearNorms in rising order"
    if scale.outliers not in OUTLIER_TREATMENTS:
        yield f"NormContinuous with outliers={scale.outliers!r}"
