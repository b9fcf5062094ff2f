"""The expressions by which a model derives one field from others. They mirror PMML's elements."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeAlias, get_args

from ..errors import ModelError
from .arguments import as_number, as_text, as_tuple_of

Closure = Literal["closedOpen", "openClosed", "closedClosed", "openOpen"]
CLOSURES = get_args(Closure)
Outliers = Literal["asIs", "asMissingValues", "asExtremeValues"]
InvalidValueTreatment = Literal["returnInvalid", "asIs", "asMissing", "asValue"]
DataType = Literal[
    "string",
    "integer",
    "float",
    "double",
    "boolean",
    "date",
    "time",
    "dateTime",
    "timeSeconds",
    "dateDaysSince[0]",
    "dateDaysSince[1960]",
    "dateDaysSince[1970]",
    "dateDaysSince[1980]",
    "dateTimeSecondsSince[0]",
    "dateTimeSecondsSince[1960]",
    "dateTimeSecondsSince[1970]",
    "dateTimeSecondsSince[1980]",
]


def as_value(value: Any) -> str:
    """A value as PMML holds it, which is as text whatever its type.

    >>> as_value(2.5), as_value(True), as_value("urban")
    ('2.5', 'true', 'urban')
    """
    if isinstance(value, bool):
        return "true" if value else "false"
    return repr(float(value)) if isinstance(value, float) else as_text("a value", value)


def hold_as_values(instance: object, *attributes: str) -> None:
    """Apply `as_value` to those attributes of a frozen dataclass that are not None."""
    for attribute in attributes:
        if (value := getattr(instance, attribute)) is not None:
            object.__setattr__(instance, attribute, as_value(value))


@dataclass(frozen=True, slots=True)
class Interval:
    """A range of numbers.

    Args:
        left: The lower end, or None for no limit.
        right: The upper end, or None for no limit.
        closure: Which ends belong to it. "closedOpen" has the left end and not the right.

    >>> print(Interval(30, 60), Interval(right=0.5, closure="openClosed"))
    [30, 60) (-inf, 0.5]
    """

    left: float | None = None
    right: float | None = None
    closure: Closure = "closedOpen"

    def __post_init__(self) -> None:
        object.__setattr__(self, "left", as_number("an interval's left end", self.left))
        object.__setattr__(self, "right", as_number("an interval's right end", self.right))
        if self.closure not in CLOSURES:
            raise ModelError(f"closure must be one of {', '.join(CLOSURES)}, not {self.closure!r}")

    @property
    def includes_left(self) -> bool:
        return self.left is None or self.closure.startswith("closed")

    @property
    def includes_right(self) -> bool:
        return self.right is None or self.closure.endswith("Closed")

    def __str__(self) -> str:
        left = "(-inf" if self.left is None else f"{'[' if self.includes_left else '('}{self.left:.15g}"
        right = "inf)" if self.right is None else f"{self.right:.15g}{']' if self.includes_right else ')'}"
        return f"{left}, {right}"


@dataclass(frozen=True, slots=True)
class Bin:
    """One bin of a `Discretize`.

    Args:
        value: The result for a number in this bin.
        interval: The numbers in this bin.

    >>> print(Bin("adult", Interval(18, 65)).interval)
    [18, 65)
    """

    value: str
    interval: Interval

    def __post_init__(self) -> None:
        hold_as_values(self, "value")
        as_tuple_of(Interval, "the intervals of bins", [self.interval])


@dataclass(frozen=True, slots=True)
class Discretize:
    """The value of the bin that holds a field's number.

    Args:
        field: The name of the field to read.
        bins: The bins. The first that holds the number counts.
        default_value: The result for a number in no bin.
        map_missing_to: The result for a missing value.
        data_type: The PMML type of the result.

    >>> Discretize("age", [Bin("young", Interval(right=30))], default_value="old").bins[0].value
    'young'
    """

    field: str
    bins: Sequence[Bin]
    _: KW_ONLY
    default_value: str | None = None
    map_missing_to: str | None = None
    data_type: DataType | None = "string"

    def __post_init__(self) -> None:
        object.__setattr__(self, "bins", as_tuple_of(Bin, "bins", self.bins))
        hold_as_values(self, "field", "default_value", "map_missing_to")


@dataclass(frozen=True, slots=True)
class MapValues:
    """A look-up table.

    Args:
        fields: The names of the fields to look up.
        rows: Each has a key for each of the fields, and then the result.
        default_value: The result for values with no row.
        map_missing_to: The result for a missing value.
        data_type: The PMML type of the result.

    >>> MapValues.of("city", {"Oslo": "north", "Rome": "south"}).rows
    (('Oslo', 'north'), ('Rome', 'south'))
    """

    fields: Sequence[str]
    rows: Sequence[Sequence[str]]
    _: KW_ONLY
    default_value: str | None = None
    map_missing_to: str | None = None
    data_type: DataType | None = "string"

    def __post_init__(self) -> None:
        object.__setattr__(self, "fields", as_tuple_of(str, "fields", self.fields))
        rows = tuple(self.rows)
        if any(isinstance(row, str) or len(row) != len(self.fields) + 1 for row in rows):
            raise ModelError("each row of a MapValues needs a key for each field, and then the result")
        object.__setattr__(self, "rows", tuple(tuple(map(as_value, row)) for row in rows))
        hold_as_values(self, "default_value", "map_missing_to")

    @classmethod
    def of(
        cls,
        field: str,
        mapping: Mapping[Any, Any],
        *,
        default_value: str | None = None,
        map_missing_to: str | None = None,
    ) -> MapValues:
        """The table that looks up one `field` in `mapping`. The keywords are those of `MapValues`."""
        return cls([field], list(mapping.items()), default_value=default_value, map_missing_to=map_missing_to)


@dataclass(frozen=True, slots=True)
class FieldRef:
    """The value of a field.

    Args:
        field: The name of the field to read.
        map_missing_to: The result for a missing value.

    >>> FieldRef("age", map_missing_to="0").field
    'age'
    """

    field: str
    _: KW_ONLY
    map_missing_to: str | None = None

    def __post_init__(self) -> None:
        hold_as_values(self, "field", "map_missing_to")


@dataclass(frozen=True, slots=True)
class Constant:
    """A fixed value.

    Args:
        value: The value as text, or None for a missing one.
        data_type: Its PMML type. Without one, it is a number if it looks like one.

    >>> Constant("07", data_type="string").value
    '07'
    """

    value: str | None
    data_type: DataType | None = None

    def __post_init__(self) -> None:
        hold_as_values(self, "value")


@dataclass(frozen=True, slots=True)
class NormDiscrete:
    """1 if a field has a certain value, and 0 if it has another.

    Args:
        field: The name of the field to read.
        value: The value that gives 1.
        map_missing_to: The result for a missing value.

    >>> NormDiscrete("area", "urban", map_missing_to=0).map_missing_to
    0.0
    """

    field: str
    value: str
    _: KW_ONLY
    map_missing_to: float | None = None

    def __post_init__(self) -> None:
        hold_as_values(self, "field", "value")
        object.__setattr__(self, "map_missing_to", as_number("map_missing_to", self.map_missing_to))


@dataclass(frozen=True, slots=True)
class NormContinuous:
    """A field's number, rescaled along straight lines.

    Args:
        field: The name of the field to read.
        points: The pairs of (original, result) that the lines join.
        outliers: What a number beyond the points gives. With "asIs", the line goes on.
        map_missing_to: The result for a missing value.

    >>> NormContinuous("age", [(18, 0), (65, 1)]).points
    ((18.0, 0.0), (65.0, 1.0))
    """

    field: str
    points: Sequence[tuple[float, float]]
    _: KW_ONLY
    outliers: Outliers = "asIs"
    map_missing_to: float | None = None

    def __post_init__(self) -> None:
        points = tuple((as_number("a point", x), as_number("a point", y)) for x, y in self.points)
        object.__setattr__(self, "points", points)
        object.__setattr__(self, "map_missing_to", as_number("map_missing_to", self.map_missing_to))
        hold_as_values(self, "field")


@dataclass(frozen=True, slots=True)
class Apply:
    """A built-in function of PMML, applied to other expressions.

    Args:
        function: Its name, such as "lessThan" or "if".
        arguments: The expressions that it is applied to.
        map_missing_to: The result if an argument is missing.
        default_value: What takes the place of a missing result.
        invalid_value_treatment: With "asMissing", an invalid result such as 1 / 0 counts as missing.

    >>> Apply("lessThan", [FieldRef("age"), Constant("30")]).arguments[1]
    Constant(value='30', data_type=None)
    """

    function: str
    arguments: Sequence[Expression]
    _: KW_ONLY
    map_missing_to: str | None = None
    default_value: str | None = None
    invalid_value_treatment: InvalidValueTreatment = "returnInvalid"

    def __post_init__(self) -> None:
        object.__setattr__(self, "arguments", tuple(map(as_expression, self.arguments)))
        hold_as_values(self, "function", "map_missing_to", "default_value")


Expression: TypeAlias = Discretize | MapValues | FieldRef | Constant | NormDiscrete | NormContinuous | Apply


def as_expression(value: object) -> Expression:
    if not isinstance(value, Expression):
        raise ModelError(f"expected an expression such as FieldRef or Constant, not {value!r}")
    return value


def parts_of(expression: Expression) -> Iterator[Expression]:
    """The expression, and all those within it."""
    yield expression
    if isinstance(expression, Apply):
        for argument in expression.arguments:
            yield from parts_of(argument)


def fields_read_by(expression: Expression) -> list[str]:
    return list(dict.fromkeys(name for part in parts_of(expression) for name in _own_fields(part)))


def _own_fields(expression: Expression) -> Iterable[str]:
    if isinstance(expression, Apply | Constant):
        return ()
    return expression.fields if isinstance(expression, MapValues) else [expression.field]


def input_that_gives(expression: Expression | None, result: str) -> tuple[str, str] | None:
    """A field and a value of it that give this result, where a bin or a row of a table shows one.

    >>> input_that_gives(Discretize("age", [Bin("young", Interval(right=30))]), "young")
    ('age', '29')
    """
    if isinstance(expression, Discretize):
        numbers = (_number_within(each.interval) for each in expression.bins if each.value == result)
        return next(((expression.field, repr(number).removesuffix(".0")) for number in numbers), None)
    if isinstance(expression, MapValues) and len(expression.fields) == 1:
        return next(((expression.fields[0], key) for key, value in expression.rows if value == result), None)
    return None


def _number_within(interval: Interval) -> float:
    left, right = interval.left, interval.right
    if left is None:
        return 0.0 if right is None else right - 1
    if interval.includes_left:
        return left
    return left + 1 if right is None else (left + right) / 2
