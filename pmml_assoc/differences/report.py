"""`diff`: how two models differ in meaning."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from numbers import Real
from typing import Any

import polars as pl

from ..errors import UsageError
from ..finding_codes.reading import BAD_NUMBER
from ..findings import Finding, RowFindings
from ..measures import MEASURES
from ..model import AssociationModel
from ..pmml.reading.document import ModelLike, as_model
from ..reports import Report
from ..wording import option, plural
from .attributes import attribute_differences
from .fields import field_differences
from .items import item_differences
from .pairing import pair
from .rounding import changed_measure
from .rule_changes import RuleChanges, large_changes
from .rules import changed_measures, changed_rules_once, itemset_differences, unpaired_rules
from .ties import tie_differences


class Differences(Report):
    """What `diff` gives: a `Report` whose errors are differences. It is true if there are none.

    It has a finding for each measure of a rule that changed. Its text tells of each such rule once.

    >>> from pmml_assoc import AssociationRule
    >>> old = AssociationModel([AssociationRule(["tea"], ["jam"], 0.2, 0.5, lift=2.0)])
    >>> new = AssociationModel([AssociationRule(["tea"], ["jam"], 0.2, 0.5, lift=2.1)])
    >>> differences = diff(old, new)
    >>> differences.verdict, differences.rules["status"].to_list()
    ('1 difference', ['changed'])
    """

    def __init__(
        self, parts: Iterable[Finding | RowFindings | Report], changes: RuleChanges, for_people: Report
    ) -> None:
        super().__init__(parts)
        self._changes = changes
        self._for_people = for_people

    @cached_property
    def rules(self) -> pl.DataFrame:
        """A row per rule of either model: its `status`, its sides, and its old and new id and measures."""
        return self._changes.table()

    def lines(self) -> Iterator[str]:
        """The differences as text, after a line that counts them."""
        if not self.ok:
            yield self._changes.summary()
        yield from self._for_people.lines()

    @property
    def verdict(self) -> str:
        return "no differences" if self.ok else plural(self._for_people.count("error"), "difference")

    def to_dict(self) -> dict[str, Any]:
        """As for any `Report`, and with the number of rules of each status."""
        noun = "itemsets" if self._changes.of_itemsets else "rules"
        return {noun: self._changes.counts(), **super().to_dict()}


def diff(old: ModelLike, new: ModelLike, *, min_change: float = 0.0, name: str | None = None) -> Differences:
    """What changed from the `old` model to the `new` one. The report is true if nothing did.

    Ids and rounding do not count. The order of rules counts only where it decides a tie.

    Args:
        old: A model, or its file.
        new: The model to compare it with, or its file.
        min_change: A measure counts as changed only if it moved by at least this share of its old value.
        name: Picks the model of that name in each file.

    >>> from pmml_assoc import AssociationRule
    >>> old = AssociationModel([AssociationRule(["tea"], ["jam"], 0.2, 0.5, lift=2.0)])
    >>> new = AssociationModel([AssociationRule(["tea"], ["jam"], 0.2, 0.5, lift=2.1)])
    >>> diff(old, new).rules.select("status", "old_lift", "new_lift").rows()
    [('changed', 2.0, 2.1)]
    >>> diff(old, new, min_change=0.1).ok
    True
    """
    if not (isinstance(min_change, Real) and 0 <= min_change < math.inf):
        raise UsageError(f"{option('min_change')} must be a share of 0 or more, not {min_change!r}")
    old, new = as_model(old, name), as_model(new, name)
    items, itemsets, rules = pair(old, new)
    changed = {measure: changed_measure(measure, old.rules, new.rules, rules) for measure in MEASURES}
    reported = {
        measure: changed[measure] & large_changes(measure, old.rules, new.rules, rules, min_change)
        for measure in MEASURES
    }
    supports = changed_measure("support", old.itemsets, new.itemsets, itemsets)
    supports &= large_changes("support", old.itemsets, new.itemsets, itemsets, min_change)

    unreadable = [*_unreadable_numbers(old), *_unreadable_numbers(new)]
    of_other_parts = Report(
        [
            *attribute_differences(old, new),
            *field_differences(old, new),
            *item_differences(old, new, items),
            *itemset_differences(old, new, itemsets, supports),
        ]
    )
    come_and_gone = Report(unpaired_rules(old, new, rules))
    by_measure = Report(changed_measures(old, new, rules, reported))
    by_rule = Report(changed_rules_once(old, new, rules, reported))
    ties = Report(tie_differences(old, new, rules, changed))

    changes = RuleChanges(old, new, rules, reported)
    if not (old.rules or new.rules) and (old.itemsets or new.itemsets):
        changes = RuleChanges(old, new, itemsets, {"support": supports}, of_itemsets=True)
    for_people = Report([*unreadable, come_and_gone, by_rule, ties, of_other_parts])
    return Differences([*unreadable, of_other_parts, come_and_gone, by_measure, ties], changes, for_people)


def _unreadable_numbers(model: AssociationModel) -> Iterator[Finding | RowFindings]:
    """These are only warnings here, since an error would count as a difference."""
    for part in model.file_findings.only(BAD_NUMBER.name).parts:
        yield replace(part, severity="warning", hint="it is compared as if it were absent")
