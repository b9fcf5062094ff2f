"""The fields that a model reads, and how an item names its field."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from dataclasses import fields as dataclass_fields
from functools import partial
from typing import Literal

from ..errors import ModelError
from .arguments import as_number, as_text, as_tuple_of
from .elements import Item
from .expressions import (
    DataType,
    Expression,
    Interval,
    InvalidValueTreatment,
    Outliers,
    as_expression,
    as_value,
    hold_as_values,
)

Usage = Literal[
    "active", "group", "order", "supplementary", "frequencyWeight", "analysisWeight", "predicted", "target"
]
Optype = Literal["categorical", "ordinal", "continuous"]
MissingValueTreatment = Literal["asIs", "asMean", "asMode", "asMedian", "asValue", "returnInvalid"]
SIDE_USAGES = ("group", "order", "supplementary", "frequencyWeight", "analysisWeight")
"""A field with one of these usages gives no items."""


@dataclass(frozen=True, slots=True)
class Field:
    """An input: a DataField with its MiningField, or a DerivedField.

    Args:
        name: The name of its column in the data.
        usage: "active", "group", "supplementary" and so on, or None if the MiningSchema leaves it out.
        optype: "categorical", "ordinal" or "continuous".
        data_type: "string", "integer", "float", "double", "boolean", or one of PMML's dates and times.
        values: The valid values. If none is listed here or in `intervals`, all are valid.
        intervals: The valid numbers.
        invalid_values: Values that are invalid in any case.
        invalid_value_treatment: "returnInvalid", "asIs", "asMissing" or "asValue".
        invalid_value_replacement: What takes the place of an invalid value.
        missing_values: Values that stand for no value.
        missing_value_treatment: "returnInvalid" if the value is required. Any other is only a remark.
        missing_value_replacement: What takes the place of a missing value.
        outliers: "asIs", "asMissingValues" or "asExtremeValues", for numbers beyond the next two.
        low_value: The least number that is no outlier.
        high_value: The greatest number that is no outlier.
        expression: How the field is computed from others. This makes it `derived`, with no `usage`.
        derived: Whether it is a DerivedField.
        unsupported: The part of its definition in a file that cannot be applied here, such as "TextIndex".

    >>> from pmml_assoc import MapValues
    >>> Field("region", expression=MapValues.of("city", {"Oslo": "north"})).derived
    True
    """

    name: str
    _: KW_ONLY
    usage: Usage | None = "active"
    optype: Optype = "categorical"
    data_type: DataType = "string"
    values: tuple[str, ...] = ()
    intervals: tuple[Interval, ...] = ()
    invalid_values: tuple[str, ...] = ()
    invalid_value_treatment: InvalidValueTreatment = "returnInvalid"
    invalid_value_replacement: str | None = None
    missing_values: tuple[str, ...] = ()
    missing_value_treatment: MissingValueTreatment | None = None
    missing_value_replacement: str | None = None
    outliers: Outliers = "asIs"
    low_value: float | None = None
    high_value: float | None = None
    expression: Expression | None = None
    derived: bool = False
    unsupported: str | None = None

    def __post_init__(self) -> None:
        hold = partial(object.__setattr__, self)  # the dataclass is frozen
        hold("name", as_text("a field's name", self.name))
        for name in ("values", "invalid_values", "missing_values"):
            if isinstance(values := getattr(self, name), str):
                raise ModelError(f"expected a collection of {name}: write [{values!r}], not {values!r}")
            hold(name, tuple(map(as_value, values)))
        hold("intervals", as_tuple_of(Interval, "intervals", self.intervals))
        hold("low_value", as_number("low_value", self.low_value))
        hold("high_value", as_number("high_value", self.high_value))
        hold_as_values(self, "invalid_value_replacement", "missing_value_replacement")
        if self.expression is not None:
            as_expression(self.expression)
            if not self.derived:
                hold("derived", True)
                hold("usage", None)

    def __repr__(self) -> str:
        """Only what differs from the defaults."""
        stated = (
            f"{each.name}={getattr(self, each.name)!r}"
            for each in dataclass_fields(self)[1:]
            if getattr(self, each.name) != each.default
        )
        return f"Field({', '.join([repr(self.name), *stated])})"


def fields_for(items: Iterable[Item]) -> tuple[Field, ...]:
    """A table's fields where the items name some, and otherwise a transaction and an item field."""
    is_flag: dict[str, bool] = {}
    for item in items:
        if item.field is not None:
            is_flag[item.field] = is_flag.get(item.field, True) and item.category is None
    if not is_flag:
        return Field("transaction", usage="group"), Field("item")
    return tuple(Field(name, data_type="boolean" if flag else "string") for name, flag in is_flag.items())


def default_fields(items: Sequence[Item]) -> tuple[Field, ...]:
    """`fields_for` the items. In a table, an item that belongs to none of them gets a true/false field."""
    fields = fields_for(items)
    if fields[0].usage == "group":
        return fields
    names = {field.name for field in fields}
    return fields + tuple(
        Field(item.value, data_type="boolean") for item in items if not field_and_category(item, names)
    )


def field_and_category(item: Item, field_names: Collection[str]) -> tuple[str, str | None] | None:
    """The field and category that an item stands for in a table. No category means that the field is true.

    >>> field_and_category(Item("Day=Weekday"), ["Day", "Day=Weekday"])
    ('Day=Weekday', None)
    >>> field_and_category(Item("Day=Monday"), ["Day"])
    ('Day', 'Monday')
    """
    if item.field is not None:
        return item.field, item.category
    if item.value in field_names:
        return item.value, None
    name, equals, category = item.value.partition("=")
    return (name, category) if equals and name in field_names else None
