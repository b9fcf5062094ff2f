"""Measures that a model does not store, where the numbers that it does store determine them."""

import numpy as np

from ..int_sets import Floats, IntSets
from ..measures import FORMULAS
from . import AssociationModel, RuleColumns


def implied_measure(model: AssociationModel, measure: str) -> Floats:
    """Each rule's stored value, or else the one that follows from its other numbers, or else NaN."""
    stored = model.rules.numbers(measure)
    if not np.isnan(stored).any():
        return stored
    shares, n = implied_supports(model), model.number_of_transactions or 1
    # Whole counts make equal measures exactly equal, which decides how ties rank.
    counts = [
        np.where(np.abs(share * n - np.rint(share * n)) < 1e-6, np.rint(share * n), share * n)
        for share in shares
    ]
    with np.errstate(divide="ignore", invalid="ignore"):
        return _first(stored, FORMULAS[measure](counts[0], counts[1], counts[2], n))


def implied_supports(model: AssociationModel) -> tuple[Floats, Floats, Floats]:
    """The share of transactions with both sides, with the antecedent and with the consequent."""
    rules, itemsets = model.rules, model.itemsets
    stored = np.where(itemsets.members.sizes == 0, 1.0, itemsets.numbers("support"))
    shares = _of_each_rule(rules, stored[rules.antecedents], stored[rules.consequents])
    if not np.isnan(shares).any():
        return shares
    # What one rule lacks another may give: the support and confidence of B -> A hold the support of B.
    labels = IntSets.stack([itemsets.sets, rules.sets]).labels()
    own, unions = np.split(labels, [len(itemsets)])
    sides, known = (unions, own[rules.antecedents], own[rules.consequents]), np.full(labels.max() + 1, np.nan)
    for label, share in zip((*sides, own), (*shares, stored), strict=True):
        known[label[share > 0]] = share[share > 0]
    return _of_each_rule(rules, _first(shares[1], known[sides[1]]), _first(shares[2], known[sides[2]]))


def _of_each_rule(
    rules: RuleColumns, antecedent: Floats, consequent: Floats
) -> tuple[Floats, Floats, Floats]:
    support, confidence, lift, leverage, affinity = map(
        rules.numbers, ("support", "confidence", "lift", "leverage", "affinity")
    )
    # Some producers write 0 for a support that they do not know.
    support = np.where((support == 0) & (confidence > 0), np.nan, support)
    with np.errstate(divide="ignore", invalid="ignore"):
        both = _first(support, confidence * antecedent, leverage + antecedent * consequent)
        product, total = _first(both / lift, both - leverage), both / affinity + both
        antecedent = _first(antecedent, both / confidence, product / consequent, total - consequent)
        return (
            both,
            antecedent,
            _first(consequent, confidence / lift, product / antecedent, total - antecedent),
        )


def _first(*candidates: Floats) -> Floats:
    """The first finite value in each row."""
    return np.select([np.isfinite(values) for values in candidates], candidates, np.nan)
