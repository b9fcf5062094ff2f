"""The results that a model gives for a basket, and those that it gets by default."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

from ..measures import Measure
from .arguments import as_text

Algorithm = Literal["recommendation", "exclusiveRecommendation", "ruleAssociation"]
Feature = Literal["antecedent", "consequent", "rule", "ruleId", "entityId", Measure]
RankOrder = Literal["descending", "ascending"]
ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)
RULE_FEATURES: tuple[Feature, ...] = get_args(Feature)
PORTABLE_FEATURES: tuple[Feature, ...] = ("entityId", "consequent", "confidence")


@dataclass(frozen=True, slots=True)
class OutputField:
    """One result that a consumer gives for a basket.

    Args:
        name: What the result is called.
        feature: What to give of the rule, such as "consequent", "ruleId" or "lift". PMML's `ruleValue`
            with a `ruleFeature` is read as that feature.
        algorithm: When a rule fires, as for `Recommender`.
        rank: Which of the rules that fire. The best is 1.
        rank_basis: The measure that orders the rules.
        rank_order: "descending" or "ascending".
        is_multi_valued: Give a list for all the rules down to `rank`. Rank 0 then means every rule.

    >>> OutputField("runner_up", rank=2, rank_basis="lift").feature
    'consequent'
    """

    name: str
    _: KW_ONLY
    feature: Feature = "consequent"
    algorithm: Algorithm = "exclusiveRecommendation"
    rank: int = 1
    rank_basis: Measure = "confidence"
    rank_order: RankOrder = "descending"
    is_multi_valued: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", as_text("an output's name", self.name))


def portable_outputs(
    top: int = 3,
    *,
    algorithm: Algorithm = "exclusiveRecommendation",
    rank_by: Measure = "confidence",
    ascending: bool = False,
    features: Sequence[Feature] = PORTABLE_FEATURES,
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
