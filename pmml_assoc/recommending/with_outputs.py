"""Choosing a model's Output: which rules its consumers give for a basket, and what about them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from ..errors import UsageError, require_choice
from ..finding_codes.auditing import OUTPUT_SUPPLIED
from ..finding_codes.recommending import OUTPUT_CHOSEN
from ..measures import Measure
from ..model import AssociationModel, portable_outputs
from ..model.outputs import PORTABLE_FEATURES, RULE_FEATURES, Algorithm, Feature
from ..pmml.reading.document import ModelLike, as_model
from ..reports import one_or_several
from ..wording import plural
from .ranking import Ranking, as_top


def with_outputs(
    model: ModelLike,
    top: int = 3,
    *,
    algorithm: Algorithm = "exclusiveRecommendation",
    rank_by: Measure = "confidence",
    ascending: bool = False,
    features: Sequence[Feature] = PORTABLE_FEATURES,
    name: str | None = None,
) -> AssociationModel:
    """The model with an Output that gives these features of its `top` rules, in a field for each.

    Args:
        model: A model, or its file.
        top: How many rules consumers give for a basket.
        algorithm: When a rule fires, as for a `Recommender`.
        rank_by: The measure that orders the rules.
        ascending: Put the lowest first.
        features: What to give of each rule, such as `consequent`, `ruleId` or `lift`.
        name: Which model, of a file that has several.

    >>> [field.name for field in with_outputs("fixtures/shop.pmml", 2, features=["consequent"]).outputs]
    ['consequent_1', 'consequent_2']
    """
    model = as_model(model, name)
    ranking = Ranking(algorithm, rank_by, ascending)
    features = cast("tuple[Feature, ...]", one_or_several(features))  # checked below
    if not as_top(top) or not features:
        raise UsageError("an Output has a field for each rank and feature, so it needs at least one of each")
    for feature in features:
        require_choice("a feature", feature, RULE_FEATURES)
    ranking.require_stored(model)
    outputs = portable_outputs(
        top, algorithm=algorithm, rank_by=rank_by, ascending=ascending, features=features
    )
    order = f"ascending {rank_by}" if ascending else rank_by
    note = OUTPUT_CHOSEN.finding(f"the Output gives {plural(top, 'rule')} by {order} ({algorithm})")
    # A note on a default Output that this one replaces would no longer be true.
    changes = [change for change in model.changes if change.code != OUTPUT_SUPPLIED.name]
    return replace(model, outputs=outputs, changes=(*changes, note))
