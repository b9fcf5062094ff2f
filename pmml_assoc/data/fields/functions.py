"""PMML's built-in functions, as far as we compute them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np

from ...int_sets import Floats, Ints, Mask
from ...model.item_names import key
from .values import Fault, FieldValues, ValueList, widest

_ANY_NUMBER = sys.maxsize
_BLANKS = "".join(map(chr, range(0x21)))


@dataclass(frozen=True)
class BuiltIn:
    compute: Callable[..., FieldValues]
    fewest_arguments: int
    most_arguments: int


def _any_missing(arguments: Sequence[FieldValues]) -> Mask:
    return reduce(np.logical_or, (each.missing for each in arguments))


def _needing(arguments: Sequence[FieldValues], result: FieldValues) -> FieldValues:
    """The result of a function that has none without these arguments."""
    lacking = _any_missing(arguments)
    result = replace(result, array=np.where(lacking, np.nan, result.array))
    return result.after(*arguments).with_fault(lacking, Fault.MISSING_ARGUMENT)


def _booleans(states: Mask) -> FieldValues:
    return FieldValues.of("boolean", states.astype(float))


# Comparisons


def _in_one_type(left: FieldValues, right: FieldValues) -> tuple[FieldValues, FieldValues]:
    """As in JPMML, the left side gives the type. A whole number can still be compared with a fraction."""
    data_type = "double" if left.data_type == "integer" else left.data_type
    return left.cast(data_type), right.cast(data_type)


def _equal(left: FieldValues, right: FieldValues) -> FieldValues:
    left, right = _in_one_type(left, right)
    if not left.is_text:
        return _booleans(left.array == right.array).after(left, right)
    ids: dict[str, int] = {}
    one, other = (v.by_label(ids.setdefault(key(text), len(ids)) for text in v.labels) for v in (left, right))
    return _booleans(one == other)


def _is_in(value: FieldValues, *choices: FieldValues) -> FieldValues:
    """A missing value is in no list."""
    results = [_equal(value, choice) for choice in choices]
    found = reduce(np.logical_or, (result.array == 1 for result in results))
    return _booleans(found).after(*results)


def _equals(left: FieldValues, right: FieldValues) -> FieldValues:
    return _needing([left, right], _equal(left, right))


def _ordered(compare: Callable[[Floats, Floats], Mask], left: FieldValues, right: FieldValues) -> FieldValues:
    if left.is_text and right.is_text and (ranking := left.ranking or right.ranking):
        one, other = _ranks(left, ranking), _ranks(right, ranking)
    else:
        one, other = _in_one_type(left.as_numbers(), right)
    return _needing([one, other], _booleans(compare(one.array, other.array)))


def _ranks(values: FieldValues, ranking: Sequence[str]) -> FieldValues:
    positions = ValueList(ranking).positions(values)
    ranks = FieldValues("integer", np.where(positions < 0, np.nan, positions), values.faults)
    return ranks.with_fault(ranks.missing & ~values.missing, Fault.WRONG_TYPE)


# Logic


def _not(value: FieldValues) -> FieldValues:
    value = value.cast("boolean")
    return _needing([value], _booleans(value.array == 0))


def _negated(function: Callable[..., FieldValues], *arguments: FieldValues) -> FieldValues:
    return _not(function(*arguments))


def _connected(connect: np.ufunc, *arguments: FieldValues) -> FieldValues:
    states = [each.cast("boolean") for each in arguments]
    return _needing(states, _booleans(reduce(connect, (each.array == 1 for each in states))))


def _is_missing(value: FieldValues) -> FieldValues:
    return _booleans(value.missing)


# Arithmetic


def _numeric_type(numbers: Sequence[FieldValues]) -> str:
    return "integer" if (data_type := widest(numbers)) == "boolean" else data_type


def _calculated(calculate: Callable[..., Floats], *arguments: FieldValues) -> FieldValues:
    """The result has the widest type of the arguments."""
    numbers = [each.as_numbers() for each in arguments]
    data_type = _numeric_type(numbers)
    with np.errstate(all="ignore"):
        array = calculate(*(each.cast(data_type).array for each in numbers))
    result = FieldValues.of("double", array).cast(data_type).after(*numbers)
    return result.with_fault(result.missing & ~_any_missing(numbers), Fault.INVALID_RESULT)


def _divide(left: FieldValues, right: FieldValues) -> FieldValues:
    """As in JPMML, whole numbers give a whole number, and only other numbers can give infinity."""
    are_whole = _numeric_type([left.as_numbers(), right.as_numbers()]) == "integer"

    def quotient(dividend: Floats, divisor: Floats) -> Floats:
        exact = dividend / divisor
        return np.where(divisor == 0, np.nan, np.trunc(exact)) if are_whole else exact

    return _calculated(quotient, left, right)


def _extreme(choose: np.ufunc, *arguments: FieldValues) -> FieldValues:
    """Missing arguments are left out."""
    return _calculated(lambda *arrays: reduce(choose, arrays), *arguments)


def _of_one_number(calculate: np.ufunc, value: FieldValues) -> FieldValues:
    return _needing([value], _calculated(calculate, value))


def _rounded(round_off: np.ufunc, value: FieldValues) -> FieldValues:
    return _of_one_number(round_off, value).cast("integer")


# Text


def _respelt(respell: Callable[[str], str], value: FieldValues) -> FieldValues:
    value = value.cast("string")
    return _needing([value], FieldValues.of("string", value.array, list(map(respell, value.labels))))


def _trimmed(text: str) -> str:
    return text.strip(_BLANKS)


def _concat(*arguments: FieldValues) -> FieldValues:
    """Missing arguments are left out."""
    parts = [each.distinct() for each in arguments]
    firsts, combinations = distinct_combinations([positions for _, positions in parts])
    joined = ["".join(texts[positions[row]] or "" for texts, positions in parts) for row in firsts.tolist()]
    return FieldValues.of_texts(joined).take(combinations)


def distinct_combinations(columns: Sequence[Ints]) -> tuple[Ints, Ints]:
    """The first row of each distinct combination of these codes, and which one each row has. -1 is a code."""
    combinations: Any = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        pairs = combinations * (column.max(initial=0) + 2) + column + 1
        _, firsts, combinations = np.unique(pairs, return_index=True, return_inverse=True)
    return firsts, combinations


def _if(condition: FieldValues, then: FieldValues, otherwise: FieldValues | None = None) -> FieldValues:
    """A fault counts only in the branch that a row takes."""
    condition = condition.cast("boolean")
    nothing = FieldValues.repeated(None, then.data_type, len(then))
    chosen = then.replaced(condition.array == 0, nothing if otherwise is None else otherwise)
    return chosen.replaced(condition.missing, nothing).after(condition)


BUILT_INS = {
    "equal": BuiltIn(_equals, 2, 2),
    "notEqual": BuiltIn(partial(_negated, _equals), 2, 2),
    "lessThan": BuiltIn(partial(_ordered, np.less), 2, 2),
    "lessOrEqual": BuiltIn(partial(_ordered, np.less_equal), 2, 2),
    "greaterThan": BuiltIn(partial(_ordered, np.greater), 2, 2),
    "greaterOrEqual": BuiltIn(partial(_ordered, np.greater_equal), 2, 2),
    "isIn": BuiltIn(_is_in, 2, _ANY_NUMBER),
    "isNotIn": BuiltIn(partial(_negated, _is_in), 2, _ANY_NUMBER),
    "isMissing": BuiltIn(_is_missing, 1, 1),
    "isNotMissing": BuiltIn(partial(_negated, _is_missing), 1, 1),
    "and": BuiltIn(partial(_connected, np.logical_and), 2, _ANY_NUMBER),
    "or": BuiltIn(partial(_connected, np.logical_or), 2, _ANY_NUMBER),
    "not": BuiltIn(_not, 1, 1),
    "if": BuiltIn(_if, 2, 3),
    "+": BuiltIn(partial(_calculated, np.add), 2, 2),
    "-": BuiltIn(partial(_calculated, np.subtract), 2, 2),
    "*": BuiltIn(partial(_calculated, np.multiply), 2, 2),
    "/": BuiltIn(_divide, 2, 2),
    "abs": BuiltIn(partial(_of_one_number, np.abs), 1, 1),
    "floor": BuiltIn(partial(_rounded, np.floor), 1, 1),
    "ceil": BuiltIn(partial(_rounded, np.ceil), 1, 1),
    "min": BuiltIn(partial(_extreme, np.fmin), 1, _ANY_NUMBER),
    "max": BuiltIn(partial(_extreme, np.fmax), 1, _ANY_NUMBER),
    "lowercase": BuiltIn(partial(_respelt, str.lower), 1, 1),
    "uppercase": BuiltIn(partial(_respelt, str.upper), 1, 1),
    "trimBlanks": BuiltIn(partial(_respelt, _trimmed), 1, 1),
    "concat": BuiltIn(_concat, 2, _ANY_NUMBER),
}
