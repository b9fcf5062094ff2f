"""What a model's producer looked for: the thresholds that it declares, and the shapes that it allowed."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..counting.model_counts import Counts
from ..data.matching import Match
from ..errors import ModelError
from ..int_sets import Floats, Ints, IntSets
from ..model import AssociationModel
from ..model.attributes import ATTRIBUTES
from ..model.mining_record import mining_settings
from ..precision import NOISE
from ..wording import first_few, plural

_PRINTING_ERROR = 1e-6
"""How far, as a share of it, a threshold may lie above the least value that it was printed from."""


@dataclass(frozen=True)
class Scope:
    """One search that could have given the model."""

    keywords: Mapping[str, Any]
    """The keywords of `mine`."""
    assumptions: tuple[str, ...] = ()
    """In words, whatever the model does not declare."""
    min_antecedent_support: float | None = None
    must_find_all: bool = False
    """Whether it explains the model only if it finds every one of the model's rows."""

    def assuming(self, assumption: str, **keywords: Any) -> Scope:
        return replace(
            self, keywords={**self.keywords, **keywords}, assumptions=(*self.assumptions, assumption)
        )

    def given(self, **keywords: Any) -> Scope:
        return replace(self, keywords={**self.keywords, **keywords})


def possible_scopes(model: AssociationModel, counts: Counts, matched: Match) -> list[Scope]:
    """The searches that fit the model's own rows, the widest first."""
    recorded = mining_settings(model)
    if recorded is not None:
        scope = _declared(model, counts, of_itemsets=bool(recorded.get("itemsets")))
        return [scope.assuming(f"the settings that mine recorded ({_unusual(recorded)})", **recorded)]
    # A model whose rules were all removed still declares the confidence that they had to have.
    if model.itemsets and not model.rules and not model.minimum_confidence:
        return _itemset_scopes(model, _declared(model, counts, of_itemsets=True))
    scope = _with_rule_shapes(model, _declared(model, counts, of_itemsets=False))
    return _with_sides_restricted(model, matched, _as_spss_means_it(model, counts, scope))


def _declared(model: AssociationModel, counts: Counts, *, of_itemsets: bool) -> Scope:
    supports = counts.itemset_support if of_itemsets else counts.measure("support")
    scope = Scope({"min_support": _threshold(model, "minimum_support", supports)})
    scope = scope.given(max_length=model.length_limit, itemsets=of_itemsets)
    if of_itemsets:
        return scope
    return scope.given(min_confidence=_threshold(model, "minimum_confidence", counts.measure("confidence")))


def _threshold(model: AssociationModel, attribute: str, exact: Floats) -> float:
    """The declared threshold or, where that is the least exact value rounded up, that value."""
    declared = getattr(model, attribute)
    if declared is None or not 0 <= declared <= 1:
        raise ModelError(f"cannot check completeness without a {ATTRIBUTES[attribute][0]} from 0 to 1")
    least = np.nanmin(exact, initial=declared)
    threshold = least if math.isclose(least, declared, rel_tol=_PRINTING_ERROR) else declared
    return float(threshold * (1 - NOISE))  # a threshold in full digits may be rounded up too


def _unusual(recorded: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} {value}" for name, value in recorded.items() if value)


def _itemset_scopes(model: AssociationModel, scope: Scope) -> list[Scope]:
    sizes = model.itemsets.sets.sizes
    shortest, longest = int(sizes.min()), int(sizes.max())
    if shortest > 1:
        scope = scope.assuming(f"at least {shortest} items in an itemset", min_length=shortest)
    every_itemset = scope
    if model.length_limit is None:
        every_itemset = scope.assuming(
            f"at most {plural(longest, 'item')} in an itemset", max_length=max(longest, 1)
        )
    condensed = [
        replace(scope.assuming(f"{kind} itemsets only", itemsets=kind), must_find_all=True)
        for kind in ("closed", "maximal")
    ]
    return [every_itemset, *condensed]


def _with_rule_shapes(model: AssociationModel, scope: Scope) -> Scope:
    """No rule longer, or with more on the right, than the model shows."""
    rules, sizes = model.rules, model.itemsets.sets.sizes
    spare_sides = sizes[_spare_sides(model)]
    if model.length_limit is None and rules:
        longest = int(max(rules.sets.sizes.max(), spare_sides.max(initial=0) + 1))
        scope = scope.assuming(f"at most {plural(longest, 'item')} in a rule", max_length=longest)
    widest = int(sizes[rules.consequents].max(initial=1))
    scope = scope.assuming(f"at most {plural(widest, 'item')} on the right", max_consequent=widest)
    if (sizes == 0).any():
        return scope.assuming("empty left sides allowed", empty_antecedent=True)
    return scope.assuming("no empty left sides")


def _spare_sides(model: AssociationModel) -> Ints:
    """The itemsets that no rule uses, where these can only be the sides of rules that are gone.

    A producer that lists every frequent itemset has spare ones anyway, and lists each whole rule among them.
    """
    rules, itemsets = model.rules, model.itemsets
    is_spare = np.ones(len(itemsets), bool)
    is_spare[rules.antecedents] = is_spare[rules.consequents] = False
    if is_spare.any():
        labels = IntSets.stack([itemsets.sets, rules.sets]).labels()
        lists_whole_rules = (labels[len(itemsets) :] < len(itemsets)).all()
        is_spare &= not lists_whole_rules
    return np.flatnonzero(is_spare)


def _as_spss_means_it(model: AssociationModel, counts: Counts, scope: Scope) -> Scope:
    """SPSS applies minimumSupport to the left side, so a rule needs only that times minimumConfidence."""
    coverage = counts.measure("coverage")
    least = _threshold(model, "minimum_support", coverage)
    rules_meet_it = (counts.measure("support") >= scope.keywords["min_support"]).all()
    if rules_meet_it or (coverage < least).any():
        return scope
    rule_support = least * scope.keywords["min_confidence"] * (1 - _PRINTING_ERROR)
    scope = scope.assuming("minimumSupport applies to the left side, as in SPSS", min_support=rule_support)
    return replace(scope, min_antecedent_support=least)


def _with_sides_restricted(model: AssociationModel, matched: Match, scope: Scope) -> list[Scope]:
    """If no item is on both sides, one side may have been kept for its items, and the other for the rest."""
    sets, rules = model.itemsets.sets, model.rules
    names = matched.data.items["value"]

    def names_on(side: Ints) -> set[str]:
        codes = matched.codes[np.unique(sets.take(np.unique(side)).members)]
        return set(names.gather(codes[codes >= 0]))

    left, right = names_on(rules.antecedents), names_on(rules.consequents)
    if not left or not right or left & right:
        return [scope]
    return [
        scope.assuming(
            f"the right side is kept for {first_few(sorted(right), repr)}",
            antecedent=set(names) - right,
            consequent=right,
        ),
        scope.assuming(
            f"the left side is kept for {first_few(sorted(left), repr)}",
            antecedent=left,
            consequent=set(names) - left,
        ),
    ]
