"""The association model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import polars as pl

from ..errors import ModelError
from ..findings import Finding, Report
from ..int_sets import Ints, IntSets
from ..measures import MEASURES
from ..wording import plural
from . import frames, selection
from .columns import ItemSetColumns, RuleColumns
from .elements import AssociationRule, Item, ItemKey, ItemSet, all_of, as_number, as_text
from .fields import Field, OutputField, default_fields, portable_outputs, without_default_details
from .merging import assemble
from .provenance import Origin, Verification

ATTRIBUTES: dict[str, tuple[str, type]] = {
    "name": ("modelName", str),
    "algorithm_name": ("algorithmName", str),
    "number_of_transactions": ("numberOfTransactions", int),
    "max_number_of_items_per_transaction": ("maxNumberOfItemsPerTA", int),
    "avg_number_of_items_per_transaction": ("avgNumberOfItemsPerTA", float),
    "minimum_support": ("minimumSupport", float),
    "minimum_confidence": ("minimumConfidence", float),
    "length_limit": ("lengthLimit", int),
    "number_of_data_items": ("numberOfItems", int),
    "is_scorable": ("isScorable", bool),
}
"""The model's own attributes, each with PMML's name for it and its type."""
THRESHOLDS = {"support": "minimum_support", "confidence": "minimum_confidence"}


@dataclass(frozen=True, init=False, eq=False, repr=False)
class AssociationModel:
    """Rules, the itemsets and items that they are made of, and what is known of the data behind them.

    Only the rules (or itemsets) need be given: ids, fields, an Output and the thresholds follow.

    >>> AssociationModel([AssociationRule(ItemSet(["milk"]), ItemSet(["bread"]), 0.5, 1.0)])
    <AssociationModel: 1 rule, 2 itemsets, 2 items>
    """

    rules: RuleColumns
    itemsets: ItemSetColumns
    items: tuple[Item, ...]
    fields: tuple[Field, ...]
    outputs: tuple[OutputField, ...]
    name: str | None = None
    algorithm_name: str | None = None
    number_of_transactions: int | None = None
    max_number_of_items_per_transaction: int | None = None
    avg_number_of_items_per_transaction: float | None = None
    minimum_support: float | None = None
    minimum_confidence: float | None = None
    length_limit: int | None = None
    number_of_data_items: int | None = None
    """PMML's numberOfItems, where that counts the data's items rather than the model's."""
    is_scorable: bool = True
    verification: Verification | None = None
    origin: Origin | None = None
    changes: tuple[Finding, ...] = ()
    """What has been mended, added or recomputed since the model was read or made."""

    def __init__(
        self,
        rules: Iterable[AssociationRule] = (),
        *,
        itemsets: Iterable[ItemSet | Iterable[Item | str]] = (),
        items: Iterable[Item | str] = (),
        fields: Iterable[Field] | None = None,
        outputs: Iterable[OutputField] | None = None,
        name: str | None = None,
        algorithm_name: str | None = None,
        number_of_transactions: int | None = None,
        max_number_of_items_per_transaction: int | None = None,
        avg_number_of_items_per_transaction: float | None = None,
        minimum_support: float | None = None,
        minimum_confidence: float | None = None,
        length_limit: int | None = None,
        number_of_data_items: int | None = None,
        is_scorable: bool = True,
        verification: Verification | None = None,
        origin: Origin | None = None,
        changes: Iterable[Finding] = (),
    ) -> None:
        given, state = locals(), vars(self)
        rules = assemble(items, itemsets, rules)
        state.update({key: _checked(key, kind, given[key]) for key, (_, kind) in ATTRIBUTES.items()})
        state.update(rules=rules, itemsets=rules.itemsets, items=rules.itemsets.items, origin=origin)
        state["fields"] = default_fields(self.items) if fields is None else all_of(Field, "fields", fields)
        state["outputs"] = portable_outputs() if outputs is None else all_of(OutputField, "outputs", outputs)
        for measure, threshold in THRESHOLDS.items():
            if state[threshold] is None:
                state[threshold] = self.observed_minimum(measure)
        if (self.number_of_data_items or 0) <= len(self.items):
            state["number_of_data_items"] = None
        if verification is not None and not self._bears_out(verification):
            message = "removed the ModelVerification, since the rules, fields or outputs behind it changed"
            verification, changes = None, [*changes, Finding("warning", "verification-removed", message)]
        state.update(verification=verification, changes=tuple(changes))

    def _bears_out(self, verification: Verification) -> bool:
        rules, fields, outputs = verification.basis
        return fields == self.fields and set(outputs) <= set(self.outputs) and _same_rules(rules, self.rules)

    def observed_minimum(self, measure: str) -> float | None:
        """The least stored support or confidence of the rules or, where there are none, of the itemsets."""
        if self.rules:
            return cast("float | None", self.rules.table[measure].min())
        if self.itemsets and measure == "support":
            return cast("float | None", self.itemsets.table[measure].min())
        return 0.0

    @property
    def rows(self) -> RuleColumns | ItemSetColumns:
        """What the model is a list of: its rules or, if it has none, its itemsets."""
        return self.rules or self.itemsets

    @property
    def number_of_items(self) -> int:
        return len(self.items) if self.number_of_data_items is None else self.number_of_data_items

    @property
    def number_of_itemsets(self) -> int:
        return len(self.itemsets)

    @property
    def number_of_rules(self) -> int:
        return len(self.rules)

    @property
    def version(self) -> str | None:
        """The PMML version of the file that it was read from."""
        return None if self.origin is None else self.origin.version

    @property
    def group_field(self) -> Field | None:
        """The field that tells transactions apart. A table model has none."""
        return next((field for field in self.fields if field.usage == "group"), None)

    @property
    def file_findings(self) -> Report:
        """What the reader found wrong with the model's file, for as long as the model is what that holds."""
        origin = self.origin
        if origin is None or (
            origin.findings.parts and origin.models and origin.models[origin.index] != self
        ):
            return Report()
        return origin.findings

    select = selection.select
    take_rows = selection.take_rows
    to_frame = frames.to_frame
    _repr_html_ = frames.to_html

    def _summary(self) -> tuple[Any, ...]:
        attributes = tuple(getattr(self, name) for name in ATTRIBUTES)
        outputs = without_default_details(self.outputs)
        return attributes, frozenset(self.fields), outputs, len(self.itemsets), len(self.rules)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, AssociationModel):
            return NotImplemented
        if self._summary() != other._summary():
            return False
        # The default Output is cut down in a PMML 4.1 file. Anywhere else, a shorter Output is another one.
        if self.outputs != other.outputs and min(self, other, key=lambda m: len(m.outputs)).version != "4.1":
            return False
        if self.rules is other.rules:  # which hold the itemsets and items too
            return True
        if Counter(self.items) != Counter(other.items):
            return False
        own, others = (
            pl.DataFrame({"set": labels, "support": model.itemsets.table["support"]}).sort(pl.all())
            for model, labels in zip((self, other), shared_labels(self.itemsets, other.itemsets), strict=True)
        )
        return own.equals(others) and _same_rules(self.rules, other.rules)

    def __hash__(self) -> int:
        return hash(self._summary())

    def __repr__(self) -> str:
        counts = (plural(len(getattr(self, f"{noun}s")), noun) for noun in ("rule", "itemset", "item"))
        return f"<AssociationModel{f' {self.name!r}' if self.name else ''}: {', '.join(counts)}>"

    def __str__(self) -> str:
        rows = self.rows
        more = [f"... and {len(rows) - frames.PREVIEW:,} more"] if len(rows) > frames.PREVIEW else []
        return "\n  ".join([repr(self)[1:-1], *map(str, rows[: frames.PREVIEW]), *more])


def shared_labels(one: ItemSetColumns, other: ItemSetColumns) -> Sequence[Ints]:
    """A number for each itemset of two models, the same wherever the members are."""
    codes: dict[ItemKey, int] = {}
    return np.split(IntSets.stack([one.coded(codes), other.coded(codes)]).labels(), [len(one)])


def _same_rules(one: RuleColumns, other: RuleColumns) -> bool:
    if one is other:
        return True
    if not (one.table.select(MEASURES).equals(other.table.select(MEASURES)) and one.ids.equals(other.ids)):
        return False
    own, others = shared_labels(one.itemsets, other.itemsets)
    return np.array_equal(own[one.antecedents], others[other.antecedents]) and np.array_equal(
        own[one.consequents], others[other.consequents]
    )


def _checked(name: str, kind: type, value: Any) -> Any:
    if kind is bool:
        if value not in (None, True, False):
            raise ModelError(f"{name} must be True or False, not {value!r}")
        return value is None or bool(value)
    if value is None:
        return None
    if kind is str:
        return as_text(name, value)
    number = as_number(name, value)
    if kind is int and number is not None:
        if not number.is_integer():
            raise ModelError(f"{name} must be a whole number, not {value!r}")
        return value if type(value) is int else int(number)
    return number
