"""How each measure of a rule follows from supports, and a support from the measure, in intervals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ...finding_codes import validation as codes
from ...findings import Code
from .intervals import Intervals


@dataclass(frozen=True)
class RuleIntervals:
    """What is known of each rule: the support of all its items, that of each side, and its confidence."""

    both: Intervals
    antecedent: Intervals
    consequent: Intervals
    stored_confidence: Intervals

    @cached_property
    def confidence(self) -> Intervals:
        return self.stored_confidence & (self.both / self.antecedent)

    @property
    def either(self) -> Intervals:
        """The share of transactions that hold the antecedent, the consequent or both."""
        return self.antecedent + self.consequent - self.both


@dataclass(frozen=True)
class IntervalFormula:
    measure: str
    code: Code
    in_words: str
    value: Callable[[RuleIntervals], Intervals]
    side: Literal["antecedent", "consequent"]
    side_support: Callable[[RuleIntervals, Intervals], Intervals]
    """The formula solved for the support of `side`, given the measure's stored value."""


# Confidence comes first, since the others need the antecedent's support, which it reveals.
FORMULAS = (
    IntervalFormula(
        measure="confidence",
        code=codes.INCONSISTENT_CONFIDENCE,
        in_words="support / antecedent's support",
        value=lambda rule: rule.both / rule.antecedent,
        side="antecedent",
        side_support=lambda rule, confidence: rule.both / confidence,
    ),
    IntervalFormula(
        measure="lift",
        code=codes.INCONSISTENT_LIFT,
        in_words="confidence / consequent's support",
        value=lambda rule: rule.confidence / rule.consequent,
        side="consequent",
        side_support=lambda rule, lift: rule.confidence / lift,
    ),
    IntervalFormula(
        measure="leverage",
        code=codes.INCONSISTENT_LEVERAGE,
        in_words="support - antecedent's x consequent's",
        value=lambda rule: rule.both - rule.antecedent * rule.consequent,
        side="consequent",
        side_support=lambda rule, leverage: (rule.both - leverage).not_negative() / rule.antecedent,
    ),
    IntervalFormula(
        measure="affinity",
        code=codes.INCONSISTENT_AFFINITY,
        in_words="support / (antecedent's + consequent's - support)",
        value=lambda rule: rule.both / rule.either.not_negative(),
        side="consequent",
        side_support=lambda rule, affinity: rule.both / affinity + rule.both - rule.antecedent,
    ),
)
