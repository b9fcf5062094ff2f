"""Can a model's numbers all be true at once? Each is a claim about the support of some set of items."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...findings import Place, Report, RowFindings
from ...int_sets import Ints, Mask
from ...measures import MEASURES, RANGES
from ...model import ItemSetColumns, RuleColumns
from ...model.invariants import RECOMPUTE
from ...model.printed_numbers import column_precision
from ...model.provenance import place_of
from ...precision import NOISE
from .distinct_itemsets import Family
from .intervals import Intervals

_FORMULAS = {
    "confidence": "support / antecedent's support",
    "lift": "confidence / consequent's support",
    "leverage": "support - antecedent's x consequent's",
    "affinity": "support / (antecedent's + consequent's - support)",
}


def stored(rows: RuleColumns | ItemSetColumns, measure: str) -> Intervals:
    """What a column allows. A value out of range has been reported, and says nothing more."""
    values, (least, most) = rows.numbers(measure), RANGES[measure]
    if not rows.table[measure].count():
        return Intervals(values, values)
    spans = Intervals.around(values, column_precision(rows, measure)).without(
        (values < least - NOISE) | (values > most + NOISE)
    )
    return spans if least < 0 else spans.not_negative()


@dataclass(frozen=True)
class _Claims:
    """What one measure of every rule, or the support of every itemset, says about a set each."""

    measure: str
    rows: RuleColumns | ItemSetColumns
    sets: Ints
    spans: Intervals


class Supports:
    """For each set of a family, the supports that all the claims so far allow: none, once they clash."""

    def __init__(self, family: Family) -> None:
        self.family, self.model = family, family.model
        self.allowed = Intervals(np.zeros(len(family)), np.ones(len(family)))
        self.allowed.low[family.sets.sizes == 0] = 1 - NOISE
        self._claims: list[_Claims] = []
        self._broken = np.zeros(len(self.model.rules), bool)
        with np.errstate(all="ignore"):
            identities = list(self._gather())
            self.findings = Report(
                [self._clashes(), *identities, self._supersets(), self._overfull(), *self._fractions()]
            )

    @property
    def known(self) -> Intervals:
        return self.allowed.without((self.allowed.low > self.allowed.high) | self.family.undefined)

    def _claim(self, measure: str, rows: RuleColumns | ItemSetColumns, sets: Ints, spans: Intervals) -> None:
        if isinstance(rows, RuleColumns):
            spans = spans.without(self._broken)
        self._claims.append(_Claims(measure, rows, sets, spans))
        np.fmax.at(self.allowed.low, sets, spans.low)
        np.fmin.at(self.allowed.high, sets, spans.high)

    def _sides(self) -> tuple[Intervals, Intervals, Intervals]:
        known, family = self.known, self.family
        return known[family.of_rule], known[family.antecedent], known[family.consequent]

    def _gather(self) -> Iterator[RowFindings]:
        """Each measure is held against what is known so far, and then adds what it implies."""
        family, rules, itemsets = self.family, self.model.rules, self.model.itemsets
        support, confidence, lift, leverage, affinity = (stored(rules, name) for name in MEASURES)
        self._claim("support", itemsets, family.of_itemset, stored(itemsets, "support"))
        self._claim("support", rules, family.of_rule, support)

        both, antecedent, consequent = self._sides()
        yield self._identity("confidence", confidence, both / antecedent)
        self._claim("confidence", rules, family.antecedent, both / confidence)
        if rules.table["lift"].count():
            both, antecedent, consequent = self._sides()
            confidence &= both / antecedent
            yield self._identity("lift", lift, confidence / consequent)
            self._claim("lift", rules, family.consequent, confidence / lift)
        if rules.table["leverage"].count():
            both, antecedent, consequent = self._sides()
            yield self._identity("leverage", leverage, both - antecedent * consequent)
            self._claim("leverage", rules, family.consequent, (both - leverage).not_negative() / antecedent)
        if rules.table["affinity"].count():
            both, antecedent, consequent = self._sides()
            yield self._identity("affinity", affinity, both / (antecedent + consequent - both).not_negative())
            self._claim("affinity", rules, family.consequent, both / affinity + both - antecedent)

    def _identity(self, measure: str, stated: Intervals, implied: Intervals) -> RowFindings:
        """A rule is blamed once: its later measures would only echo the first that fails."""
        rules, values = self.model.rules, self.model.rules.numbers(measure)
        wrong = stated.misses(implied) & ~self._broken
        self._broken |= wrong
        return RowFindings(
            "error",
            f"inconsistent-{measure}",
            np.flatnonzero(wrong),
            lambda row: (
                f"{rules.label(row)} has {measure} {values[row]:.15g}, "
                f"but {_FORMULAS[measure]} is {implied.text(row)}"
            ),
            self.model.rules.place,
            f"one of these numbers is wrong; {RECOMPUTE}",
            lambda row: {"measure": measure, "stored": float(values[row])},
        )

    @cached_property
    def _witnesses(self) -> Ints:
        """For each end of each set's span, the claims and the row that put it there; -1 for none."""
        found = np.full((2, len(self.family), 2), -1)
        for number, claims in reversed(list(enumerate(self._claims))):
            for end, name in enumerate(("low", "high")):
                decisive = getattr(claims.spans, name) == getattr(self.allowed, name)[claims.sets]
                rows = np.flatnonzero(decisive)[::-1]
                found[end, claims.sets[rows]] = np.column_stack([np.full(len(rows), number), rows])
        return found

    def _witness(self, number: int, end: int) -> tuple[str, Place]:
        """The support that bounds a set from below (0) or above (1), and who says so."""
        which, row = self._witnesses[end, number].tolist()
        if which < 0:
            bound = "at most 1" if self.family.sets.sizes[number] else "1 by definition"
            return bound, place_of(self.model)
        claims = self._claims[which]
        if isinstance(claims.rows, RuleColumns):
            name, place = f"rule {claims.rows.ids[row]}", self.model.rules.place(row)
        else:
            name, place = f"itemset {claims.rows.table['id'][row]}", self.model.itemsets.place(row)
        value = f"{claims.rows.numbers(claims.measure)[row]:.15g}"
        if claims.measure != "support":
            value, name = claims.spans.text(row), f"the {claims.measure} of {name}"
        return f"{value} by {name}" + (f" (line {place[1]})" if place[1] else ""), place

    def _clashes(self) -> RowFindings:
        def later(number: int) -> Place:
            return max((self._witness(number, end)[1] for end in (0, 1)), key=lambda place: place[1] or 0)

        return RowFindings(
            "error",
            "conflicting-support",
            np.flatnonzero((self.allowed.low > self.allowed.high) & ~self.family.undefined),
            lambda number: (
                f"{self.family.text(number)} has support {self._witness(number, 0)[0]}, "
                f"but {self._witness(number, 1)[0]}"
            ),
            later,
            f"one set has one support; {RECOMPUTE}",
        )

    def _supersets(self) -> RowFindings:
        known, text, rarer = self.known, self.family.text, np.full(len(self.family), -1)
        for supersets, subsets in self.family.inclusions():
            wrong = known.low[supersets] > known.high[subsets]
            rarer[supersets[wrong]] = subsets[wrong]
        return RowFindings(
            "error",
            "superset-more-frequent",
            np.flatnonzero(rarer >= 0),
            lambda number: (
                f"{text(number)} has support {self._witness(number, 0)[0]}, "
                f"but its subset {text(rarer[number])} only {self._witness(rarer[number], 1)[0]}"
            ),
            lambda number: self._witness(number, 0)[1],
            f"a transaction that holds a set holds its subsets; {RECOMPUTE}",
        )

    def _overfull(self) -> RowFindings:
        both, antecedent, consequent = self._sides()
        either = antecedent + consequent - both
        wrong: Mask = (either.low > 1 + NOISE) & ~self._broken
        return RowFindings(
            "error",
            "impossible-supports",
            np.flatnonzero(wrong),
            lambda row: (
                f"{self.model.rules.label(row)} has support {both.text(row)}, but sides with supports "
                f"{antecedent.text(row)} and {consequent.text(row)} must overlap more than that"
            ),
            self.model.rules.place,
            f"one of these numbers is wrong; {RECOMPUTE}",
        )

    def _fractions(self) -> Iterator[RowFindings]:
        n, known = self.model.number_of_transactions, self.known
        if n is None or n <= 0:
            return
        counts = Intervals(known.low * float(n), known.high * float(n))

        def message(number: int) -> str:
            below = int(counts.low[number])
            # One claim may allow a whole count that another rules out, and then it takes both to show it.
            claims = dict.fromkeys(self._witness(number, end)[0] for end in (0, 1))
            return (
                f"{self.family.text(number)} has support {' and '.join(claims)}, "
                f"which lies between {below:,} and {below + 1:,} of the {n:,} transactions"
            )

        yield RowFindings(
            "error",
            "fractional-count",
            np.flatnonzero(np.ceil(counts.low) > counts.high),
            message,
            lambda number: self._witness(number, 0)[1],
            f"the support or numberOfTransactions is wrong; {RECOMPUTE}",
        )
