"""What `evaluate` gives: the numbers, as attributes, as one screen of text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from ..reports import Report
from ..wording import plural
from .intervals import LEVEL, Estimate
from .trials import Comparison

_SIDES = ("model", "baseline", "gain")


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """What `evaluate` gives: how a model fares on new data. It is true unless it failed a gate.

    The scores of recommendations are None where there was no trial, as for a model of itemsets.

    Attributes:
        rules: A row per rule, in the model's order. For a model of itemsets, a row per itemset.
        transactions: How many the data has.
        top: The length of each list of recommendations.
        alpha: The significance level of the holdout test.
        baskets: How many of the transactions gave trials.
        trials: How many times an item was hidden, for the rules to find.
        scores: `hit_rate`, `reciprocal_rank` and `served`, each beside the baseline's and with intervals.
        hit_rates: The hit rate by the length of the list.
        report: The findings on the data and on the results. Its errors are the gates that failed.
        has_gate: Whether `min_holding` or `min_hit_rate` was given. Without either, nothing can pass or fail.

    >>> from pmml_assoc import evaluate
    >>> result = evaluate("fixtures/shop.pmml", "fixtures/sales.csv", min_holding=0.9)
    >>> result.ok, result.holding, len(result.rules)
    (True, 12, 12)
    """

    rules: pl.DataFrame
    transactions: int
    top: int
    alpha: float
    baskets: int = 0
    trials: int = 0
    scores: Mapping[str, Comparison] = field(default_factory=dict)
    hit_rates: Mapping[int, Comparison] = field(default_factory=dict)
    report: Report = field(default_factory=Report)
    has_gate: bool = False

    @property
    def holding(self) -> int:
        """How many rules occur in the data and meet the model's thresholds there."""
        return self._count("holds")

    @property
    def confirmed(self) -> int:
        """How many rules pass the holdout test."""
        return self._count("confirmed")

    @property
    def hit_rate(self) -> float | None:
        """The share of the trials in which the hidden item was on the list."""
        return self._model_score("hit_rate")

    @property
    def baseline_hit_rate(self) -> float | None:
        """The hit rate of a list of best sellers."""
        return self.scores["hit_rate"].baseline.value if self.scores else None

    @property
    def reciprocal_rank(self) -> float | None:
        """The mean of 1 / the hidden item's rank, where a miss counts as 0."""
        return self._model_score("reciprocal_rank")

    @property
    def served(self) -> float | None:
        """The share of the trials in which the rules offered anything."""
        return self._model_score("served")

    @property
    def ok(self) -> bool:
        return self.report.ok

    @property
    def verdict(self) -> str:
        """The last line of the text."""
        return self.report.verdict if self.has_gate else "no verdict, since no gate was set"

    @property
    def noun(self) -> str:
        """What a row of `rules` is."""
        return "itemset" if "items" in self.rules.columns else "rule"

    def to_dict(self) -> dict[str, Any]:
        """Everything but the table of rules, ready for JSON."""
        return {
            "transactions": self.transactions,
            f"{self.noun}s": len(self.rules),
            "holding": self.holding,
            "confirmed": self.confirmed,
            **self._changes(),
            "alpha": self.alpha,
            "top": self.top,
            "baskets": self.baskets,
            "trials": self.trials,
            "hit_rate": self.hit_rate,
            "baseline_hit_rate": self.baseline_hit_rate,
            "reciprocal_rank": self.reciprocal_rank,
            "served": self.served,
            "scores": {name: _as_dict(score) for name, score in self.scores.items()},
            "hit_rates": [{"length": n, **_as_dict(score)} for n, score in self.hit_rates.items()],
            "has_gate": self.has_gate,
            **self.report.to_dict(),
        }

    def lines(self) -> Iterator[str]:
        """The results as text, without the findings."""
        yield f"{plural(len(self.rules), self.noun)} on {plural(self.transactions, 'transaction')}"
        if len(self.rules):
            yield from self._rule_lines()
        if self.scores:
            yield ""
            yield from self._trial_lines()

    def _rule_lines(self) -> Iterator[str]:
        counts = {
            "hold: they occur, and meet the model's thresholds": self.holding,
            f"are confirmed by the holdout test (alpha {self.alpha:g}, Holm's correction)": self.confirmed,
        }
        for column, count in self._changes().items():
            if count is not None:
                counts[f"changed in {column.removesuffix('_changed')} by more than chance"] = count
        width = len(f"{len(self.rules):,}")
        for text, count in counts.items():
            yield f"  {count:>{width},}  {count / len(self.rules):>6.1%}  {text}"

    def _trial_lines(self) -> Iterator[str]:
        hidden = f"{plural(self.trials, 'trial')} in {plural(self.baskets, 'basket')}"
        yield f"Finding a hidden item with a list of {self.top}: {hidden}, with {LEVEL:.0%} intervals"
        rows = [["", "rules", "best sellers", "gain"]]
        for name, score in self.scores.items():
            form = ".3f" if name == "reciprocal_rank" else ".1%"
            cells = _text(score.model, form), _text(score.baseline, form), _text(score.gain, f"+z{form}")
            rows.append([name.replace("_", " "), *cells])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
        yield self.conclusion

    @property
    def conclusion(self) -> str:
        """In a sentence, whether the rules' hit rate beats that of the best sellers."""
        if not self.scores:
            return "There were no trials."
        gain = self.scores["hit_rate"].gain
        if gain.low > 0:
            return "The rules find more hidden items than the best sellers do."
        if gain.high < 0:
            return "The rules find fewer hidden items than the best sellers do."
        return "The difference in hit rate could be chance."

    def _count(self, column: str) -> int:
        return int(self.rules[column].sum())

    def _changes(self) -> dict[str, int | None]:
        """How many rules changed in each measure, or None if none could be compared."""
        columns = self.rules.select(pl.selectors.ends_with("_changed"))
        return {column.name: self._count(column.name) if column.count() else None for column in columns}

    def _model_score(self, name: str) -> float | None:
        return self.scores[name].model.value if self.scores else None

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join([*self.lines(), "", *self.report.lines(), self.verdict])

    def __repr__(self) -> str:
        text = f"{plural(len(self.rules), self.noun)}, {self.holding:,} holding, {self.confirmed:,} confirmed"
        if self.scores:
            text += f"; hit rate {self.hit_rate:.1%}, best sellers {self.baseline_hit_rate:.1%}"
        return f"<Evaluation: {text}>"


def _as_dict(score: Comparison) -> dict[str, dict[str, float]]:
    return {side: getattr(score, side)._asdict() for side in _SIDES}


def _text(estimate: Estimate, form: str) -> str:
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"
