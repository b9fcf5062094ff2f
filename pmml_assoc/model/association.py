"""The association model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import polars as pl

from ..findings import Finding, ModelError, Place, Report, plural
from ..measures import MEASURES
from ..precision import Digits
from ..sets import Ints, Sets
from . import views
from .assembly import assemble
from .columns import ItemSets, Rules
from .elements import AssociationRule, Item, ItemKey, ItemSet, all_of, as_number, as_text
from .fields import Field, OutputField, default_fields, portable_outputs, without_default_details
from .origin import Origin, Verification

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

    rules: Rules
    itemsets: ItemSets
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

    def digits(self, attribute: str) -> Digits:
        """How finely one of the model's own numbers is printed. A threshold counts among what it bounds."""
        value = getattr(self, attribute)
        text = self.origin.attributes.get(ATTRIBUTES[attribute][0], "").strip() if self.origin else ""
        as_printed = pl.Series([text]).cast(pl.Float64, strict=False)[0] == value and value is not None
        own = Digits.of(pl.Series([value], dtype=pl.Float64), pl.Series([text]) if as_printed else None)
        bounded = [measure for measure, threshold in THRESHOLDS.items() if threshold == attribute]
        if bounded and (self.rules or bounded == ["support"]):
            return own | (self.rules or self.itemsets).digits(bounded[0])
        return own

    def place(self) -> Place:
        return self.origin.place(None, 0) if self.origin else (None, None)

    def item_place(self, row: int) -> Place:
        return self.origin.place("Item", row) if self.origin else (None, None)

    def itemset_place(self, row: int) -> Place:
        position = self.itemsets.table["position"][int(row)]
        return self.origin.place("Itemset", position) if self.origin else (None, None)

    def rule_place(self, row: int) -> Place:
        position = self.rules.table["position"][int(row)]
        return self.origin.place("AssociationRule", position) if self.origin else (None, None)

    def row_place(self, row: int) -> Place:
        """The place of a rule or, in a model without rules, of an itemset."""
        return self.rule_place(row) if self.rules else self.itemset_place(row)

    @property
    def row_sets(self) -> Sets:
        """The items of each rule or, in a model without rules, of each itemset."""
        return self.rules.unions if self.rules else self.itemsets.sets

    @property
    def file_findings(self) -> Report:
        """What the reader found wrong with the model's file, for as long as the model is what that holds."""
        origin = self.origin
        if origin is None or (
            origin.findings.parts and origin.models and origin.models[origin.index] != self
        ):
            return Report()
        return origin.findings

    def keep(self, rules: Ints | None = None, itemsets: Ints | None = None) -> AssociationModel:
        """A model of only these rows. Rules keep the ids that they had, and the itemsets that they need."""
        kept = self.rules
        if rules is not None and not np.array_equal(rules, np.arange(len(kept))):
            kept = kept.with_columns(id=kept.ids).take(rules)
        if itemsets is not None:
            needed = np.unique(np.concatenate([itemsets, kept.antecedents, kept.consequents]))
            sides = np.searchsorted(needed, [kept.antecedents, kept.consequents])
            kept = kept.with_columns(antecedent=sides[0], consequent=sides[1])
            kept = replace(kept, itemsets=self.itemsets.take(needed))
        return replace(self, rules=kept, itemsets=kept.itemsets)

    select = views.select
    to_frame = views.to_frame
    _repr_html_ = views.to_html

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
        rows = self.rules or self.itemsets
        more = [f"... and {len(rows) - views.PREVIEW:,} more"] if len(rows) > views.PREVIEW else []
        return "\n  ".join([repr(self)[1:-1], *map(str, rows[: views.PREVIEW]), *more])


def shared_labels(one: ItemSets, other: ItemSets) -> Sequence[Ints]:
    """A number for each itemset of two models, the same wherever the members are."""
    codes: dict[ItemKey, int] = {}
    return np.split(Sets.stack([one.coded(codes), other.coded(codes)]).labels(), [len(one)])


def _same_rules(one: Rules, other: Rules) -> bool:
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
