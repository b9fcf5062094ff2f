"""Measures that a model does not store, where the numbers that it does store determine them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from ..int_sets import Floats, IntSets
from ..measures import FORMULAS
from .columns import RuleColumns

if TYPE_CHECKING:
    from .association_model import AssociationModel

_NEARLY_WHOLE = 1e-6
"""A count that lies this close to a whole number is off by floating-point noise alone."""


def implied_measure(model: AssociationModel, measure: str) -> Floats:
    """Each rule's stored value, or else the one that follows from its other numbers, or else NaN."""
    stored = model.rules.numbers(measure)
    if not np.isnan(stored).any():
        return stored
    return _first_known(stored, worked_out(model, [measure])[measure])


def worked_out(model: AssociationModel, measures: Iterable[str]) -> dict[str, Floats]:
    """These measures of each rule, from the counts that its stored numbers imply, or else NaN."""
    n = model.number_of_transactions or 1
    both, antecedent, consequent = implied_counts(model)
    with np.errstate(divide="ignore", invalid="ignore"):
        return {name: FORMULAS[name](both, antecedent, consequent, float(n)) for name in measures}


def implied_counts(model: AssociationModel) -> list[Floats]:
    """`implied_supports` as numbers of transactions. They stay shares if the model does not say how many."""
    n = model.number_of_transactions or 1
    return [_as_counts(supports, n) for supports in implied_supports(model)]


def _as_counts(supports: Floats, n: int) -> Floats:
    """Whole counts make equal measures exactly equal, which decides how ties rank."""
    counts = supports * n
    whole = np.rint(counts)
    return np.where(np.abs(counts - whole) < _NEARLY_WHOLE, whole, counts)


def implied_supports(model: AssociationModel) -> tuple[Floats, Floats, Floats]:
    """For each rule, the support of both sides together, of the antecedent and of the consequent."""
    rules, itemsets = model.rules, model.itemsets
    is_empty = itemsets.members.sizes == 0
    stored = np.where(is_empty, 1.0, itemsets.numbers("support"))
    both, antecedent, consequent = _solve(rules, stored[rules.antecedents], stored[rules.consequents])
    if not any(np.isnan(supports).any() for supports in (both, antecedent, consequent)):
        return both, antecedent, consequent

    # What one rule lacks another may give: the support and confidence of B -> A hold the support of B.
    labels = IntSets.stack([itemsets.sets, rules.sets]).labels()
    itemset_labels, rule_labels = np.split(labels, [len(itemsets)])
    antecedent_labels = itemset_labels[rules.antecedents]
    consequent_labels = itemset_labels[rules.consequents]
    by_label = np.full(labels.max() + 1, np.nan)
    for where, supports in (
        (rule_labels, both),
        (antecedent_labels, antecedent),
        (consequent_labels, consequent),
        (itemset_labels, stored),  # last, since a stored support beats one that was worked out
    ):
        known = supports > 0
        by_label[where[known]] = supports[known]
    antecedent = _first_known(antecedent, by_label[antecedent_labels])
    consequent = _first_known(consequent, by_label[consequent_labels])
    return _solve(rules, antecedent, consequent)


def _solve(rules: RuleColumns, antecedent: Floats, consequent: Floats) -> tuple[Floats, Floats, Floats]:
    """The three supports of each rule, from its own measures and what is known of its sides' supports."""
    support, confidence, lift, leverage, affinity = map(
        rules.numbers, ("support", "confidence", "lift", "leverage", "affinity")
    )
    # Some producers write 0 for a support that they do not know.
    support = np.where((support == 0) & (confidence > 0), np.nan, support)
    with np.errstate(divide="ignore", invalid="ignore"):
        both = _first_known(support, confidence * antecedent, leverage + antecedent * consequent)
        product = _first_known(both / lift, both - leverage)  # antecedent * consequent
        total = both / affinity + both  # antecedent + consequent
        antecedent = _first_known(antecedent, both / confidence, product / consequent, total - consequent)
        consequent = _first_known(consequent, confidence / lift, product / antecedent, total - antecedent)
    return both, antecedent, consequent


def _first_known(*candidates: Floats) -> Floats:
    """The first finite value in each row."""
    return np.select([np.isfinite(values) for values in candidates], candidates, np.nan)
