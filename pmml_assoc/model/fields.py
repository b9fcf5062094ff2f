"""The fields that a model reads, the outputs that it gives, and how an item names its field."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass

from ..errors import ModelError
from ..measures import MEASURES
from .arguments import as_text
from .elements import Item

ALGORITHMS = ("recommendation", "exclusiveRecommendation", "ruleAssociation")
RULE_FEATURES = ("antecedent", "consequent", "rule", "ruleId", "entityId", *MEASURES)
PORTABLE_FEATURES = ("entityId", "consequent", "confidence")


@dataclass(frozen=True, slots=True)
class Field:
    """An input: a DataField with its MiningField, or a DerivedField if `derived`.

    `usage` is None for a field that the MiningSchema leaves out, and `values` are the valid ones, if listed.
    """

    name: str
    _: KW_ONLY
    usage: str | None = "active"
    optype: str = "categorical"
    data_type: str = "string"
    values: tuple[str, ...] = ()
    missing_values: tuple[str, ...] = ()
    missing_value_replacement: str | None = None
    derived: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", as_text("a field's name", self.name))
        for name in ("values", "missing_values"):
            if isinstance(values := getattr(self, name), str):
                raise ModelError(f"expected a collection of {name}: write [{values!r}], not {values!r}")
            object.__setattr__(self, name, tuple(as_text("a field's value", value) for value in values))


@dataclass(frozen=True, slots=True)
class OutputField:
    """One result: a `feature` of the rule at `rank` or, if multi-valued, of the first `rank` (0: all).

    PMML's `ruleValue` with a `ruleFeature` is read as that feature.
    """

    name: str
    _: KW_ONLY
    feature: str = "consequent"
    algorithm: str = "exclusiveRecommendation"
    rank: int = 1
    rank_basis: str = "confidence"
    rank_order: str = "descending"
    is_multi_valued: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", as_text("an output's name", self.name))


def portable_outputs(
    top: int = 3,
    *,
    algorithm: str = "exclusiveRecommendation",
    rank_by: str = "confidence",
    ascending: bool = False,
    features: Sequence[str] = PORTABLE_FEATURES,
) -> tuple[OutputField, ...]:
    """A single-valued field for each rank and feature: the Output that most consumers evaluate."""
    return tuple(
        OutputField(
            f"{'rule_id' if feature == 'entityId' else feature}_{rank}",
            feature=feature,
            algorithm=algorithm,
            rank=rank,
            rank_basis=rank_by,
            rank_order="ascending" if ascending else "descending",
        )
        for rank in range(1, top + 1)
        for feature in features
    )


def default_cut_to_rule_ids(outputs: tuple[OutputField, ...]) -> tuple[OutputField, ...]:
    """These outputs. If they begin with the default Output, only its rule ids are kept of that."""
    default = portable_outputs()
    if outputs[: len(default)] != default:
        return outputs
    return portable_outputs(features=["entityId"]) + outputs[len(default) :]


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
