"""`diff`: how two models differ in meaning."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..finding_codes.reading import BAD_NUMBER
from ..findings import Finding, RowFindings
from ..measures import MEASURES
from ..model import AssociationModel
from ..pmml.reading.document import ModelLike, as_model
from ..reports import Report
from ..wording import plural
from .attributes import attribute_differences
from .fields import field_differences
from .items import item_differences
from .pairing import pair
from .rounding import changed_measure
from .rules import itemset_differences, rule_differences
from .ties import tie_differences


class Differences(Report):
    """A report whose errors are differences."""

    @property
    def verdict(self) -> str:
        return "no differences" if self.ok else plural(self.count("error"), "difference")


def diff(old: ModelLike, new: ModelLike, *, name: str | None = None) -> Report:
    """What changed from the `old` model to the `new` one. The report is true if nothing did.

    Ids and rounding do not count. The order of rules counts only where it decides a tie.
    `name` picks the model of that name in each file.
    """
    old, new = as_model(old, name), as_model(new, name)
    items, itemsets, rules = pair(old, new)
    changed = {measure: changed_measure(measure, old.rules, new.rules, rules) for measure in MEASURES}
    return Differences(
        [
            *_unreadable_numbers(old),
            *_unreadable_numbers(new),
            *attribute_differences(old, new),
            *field_differences(old, new),
            *item_differences(old, new, items),
            *itemset_differences(old, new, itemsets),
            *rule_differences(old, new, rules, changed),
            *tie_differences(old, new, rules, changed),
        ]
    )


def _unreadable_numbers(model: AssociationModel) -> Iterator[Finding | RowFindings]:
    """These are only warnings here, since an error would count as a difference."""
    for part in model.file_findings.only(BAD_NUMBER.name).parts:
        yield replace(part, severity="warning", hint="it is compared as if it were absent")
