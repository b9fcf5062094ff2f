"""`evaluate`: do a model's rules still hold in new data, and are its recommendations any good?"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral, Real
from typing import Unpack

import numpy as np

from ..counting.model_counts import Counts, Tally
from ..data.coded_transactions import CodedTransactions
from ..data.loading import Data
from ..data.matching import match
from ..data.options import ReadingOptions
from ..errors import UsageError
from ..finding_codes.evaluation import NO_TRIALS
from ..int_sets import Ints, IntSets
from ..model import AssociationModel
from ..pmml.reading.document import ModelLike, as_model
from ..recommending.ranking import Ranking
from ..reports import Report
from ..significance.flaws import ALPHA
from ..significance.subsets import splits
from ..wording import option
from .best_sellers import Sales
from .holdout import SimplerRules
from .judgement import cautions, failed_gates
from .passes import Passes, passes_over
from .result import Evaluation
from .rule_results import is_of_itemsets, rule_results
from .trials import Contest, TrialSums


def evaluate(
    model: ModelLike,
    data: Data,
    *,
    top: int = 5,
    rank_by: str = "confidence",
    alpha: float = ALPHA,
    min_holding: float | None = None,
    min_hit_rate: float | None = None,
    name: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> Evaluation:
    """Say which rules hold in data that the model has not seen, and how well they recommend.

    Each item of each basket is hidden in turn. The rules try to find it, and so does a list of best sellers.

    Args:
        model: A model, or its file.
        data: The new transactions: anything that `read_transactions` takes, or a Spark DataFrame.
        top: How many items a list of recommendations has.
        rank_by: The measure that orders the recommendations, as for an `ItemRecommender`.
        alpha: The significance level, before Holm's correction.
        min_holding: The result is false if a smaller share of the rules hold.
        min_hit_rate: The result is false if the hit rate is lower.
        name: Which of a file's models.
        reading: The options of `read_transactions`.

    >>> from pmml_assoc import AssociationRule
    >>> model = AssociationModel([AssociationRule(["tea"], ["jam"], 0.2, 0.5)])
    >>> evaluate(model, [["tea", "jam"], ["tea", "jam"], ["milk"], ["milk"], ["milk"]], top=1)
    <Evaluation: 1 rule, 1 holding, 0 confirmed; hit rate 50.0%, best sellers 0.0%>
    """
    _check_options(top, alpha, min_holding=min_holding, min_hit_rate=min_hit_rate)
    model, top, ranking = as_model(model, name), int(top), Ranking(rank_by=rank_by)
    # Made before the data is read, so that a model which cannot be ranked is refused at once.
    search = ranking.item_search(model, top) if _why_no_recommendations(model) is None else None
    simpler = SimplerRules.of(model)

    with passes_over(data, model, **reading) as passes:
        counts, simpler_counts, sales = _survey(passes, model, simpler.sets)
        if is_of_itemsets(model):
            log_ps = splits(model.itemsets.sets, partial(_count, passes, model), counts.n).log_p
        else:
            log_ps = simpler.largest_log_p(counts, simpler_counts)
        result = Evaluation(rule_results(model, counts, log_ps, alpha), counts.n, top, alpha)
        if search is not None:
            # A basket may show any of the best sellers, and then those after them move up.
            best_sellers = sales.best(top + counts.tally.largest_basket)
            result = _with_scores(result, passes.total(Contest(model, search, best_sellers, top).run))

    findings = [counts.summary, *counts.findings, *cautions(result, model, counts)]
    if not result.trials:
        reason = _why_no_recommendations(model) or "no basket has two items"
        findings.append(NO_TRIALS.finding(f"there is no hit rate, since {reason}"))
    report = Report([*failed_gates(result, min_holding, min_hit_rate), *findings]).worst_first()
    return replace(result, report=report, has_gate=min_holding is not None or min_hit_rate is not None)


def _check_options(top: object, alpha: float, **gates: float | None) -> None:
    if isinstance(top, bool) or not isinstance(top, Integral) or int(top) < 1:
        raise UsageError(f"{option('top')} must be a whole number of 1 or more, not {top!r}")
    if not (isinstance(alpha, Real) and 0 < alpha < 1):
        raise UsageError(f"{option('alpha')} must be between 0 and 1, not {alpha!r}")
    for name, share in gates.items():
        if share is not None and not (isinstance(share, Real) and 0 <= share <= 1):
            raise UsageError(f"{option(name)} must be a share from 0 to 1, not {share!r}")


def _why_no_recommendations(model: AssociationModel) -> str | None:
    if is_of_itemsets(model):
        return "the model has itemsets but no rules"
    return None if model.is_scorable else 'the model says isScorable="false"'


@dataclass(frozen=True)
class _Survey:
    """What the first pass finds in one batch, or in several together."""

    tally: Tally
    sales: Sales

    @classmethod
    def of(cls, model: AssociationModel, sets: IntSets, batch: CodedTransactions) -> _Survey:
        return cls(Tally.of(model, sets, batch), Sales.of(match(batch, model)))

    def __add__(self, other: _Survey) -> _Survey:
        return _Survey(self.tally + other.tally, self.sales + other.sales)


def _survey(passes: Passes, model: AssociationModel, more_sets: IntSets) -> tuple[Counts, Ints, Sales]:
    """In one pass: the model's counts, those of some more sets, and those of the data's items."""
    sets = IntSets.stack([model.itemsets.sets, model.rules.sets, more_sets])
    survey = passes.total(partial(_Survey.of, model, sets))
    own, more = np.split(survey.tally.counts, [len(sets) - len(more_sets)])
    return Counts.of_tally(model, replace(survey.tally, counts=own)), more, survey.sales


def _count(passes: Passes, model: AssociationModel, sets: IntSets) -> Ints:
    return passes.total(partial(Tally.of, model, sets)).counts


def _with_scores(result: Evaluation, sums: TrialSums) -> Evaluation:
    if not sums.trials:
        return result
    hit_rates = {length: hits.comparison() for length, hits in sums.hits.items()}
    scores = {
        "hit_rate": hit_rates[result.top],
        "reciprocal_rank": sums.reciprocal_rank.comparison(),
        "served": sums.served.comparison(),
    }
    return replace(result, baskets=sums.baskets, trials=sums.trials, scores=scores, hit_rates=hit_rates)
