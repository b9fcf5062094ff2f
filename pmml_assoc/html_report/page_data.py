"""The rules and itemsets that go on a page, as the JSON that its scripts read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from ..counting.recounted_measures import RecountedMeasure
from ..int_sets import Floats, Ints, Mask
from ..measures import MEASURES
from ..model import AssociationModel, Item, ItemSetColumns, RuleColumns
from ..model.implied_measures import implied_measure, implied_supports
from ..precision import COARSEST
from .audit import Recount
from .sampling import rows_to_show


@dataclass(frozen=True)
class _PageTable:
    """The rules, or the itemsets, that the page shows."""

    rows: Ints
    """Their positions in the model."""
    columns: dict[str, list[Any]]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in zip(*self.columns.values(), strict=True)]


def page_data(model: AssociationModel, recount: Recount | None) -> dict[str, Any]:
    """With a recount the page shows the data's numbers, and without one the model's own."""
    n = recount.counts.n if recount else model.number_of_transactions or 0
    rules, itemsets = _recounted_tables(model, recount) if recount else _claimed_tables(model, n)

    members = model.itemsets.members
    antecedents = members.take(model.rules.antecedents[rules.rows]).tolist()
    consequents = members.take(model.rules.consequents[rules.rows]).tolist()
    itemset_items = members.take(itemsets.rows).tolist()
    rules.columns.update(antecedent=antecedents, consequent=consequents)
    itemsets.columns.update(items=itemset_items)
    shown_items = {item for items in antecedents + consequents + itemset_items for item in items}
    return {
        "n": n,
        "recounted": recount is not None,
        "items": {item: _item_name(model.items[item]) for item in sorted(shown_items)},
        "rules": rules.records(),
        "itemsets": itemsets.records(),
    }


def _recounted_tables(model: AssociationModel, recount: Recount) -> tuple[_PageTable, _PageTable]:
    def table(rows: RuleColumns | ItemSetColumns, measures: Sequence[RecountedMeasure]) -> _PageTable:
        exact = {measure.name: measure.exact for measure in measures}
        return _table(rows, exact, wrong={measure.name: measure.wrong for measure in measures})

    rules = table(model.rules, [measure for measure in recount.measures if measure.of_rules])
    itemsets = table(model.itemsets, [measure for measure in recount.measures if not measure.of_rules])

    counts = recount.counts
    rule_counts = np.stack([each[rules.rows] for each in (counts.both, counts.antecedent, counts.consequent)])
    rules.columns["counts"] = rule_counts.T.tolist()
    itemsets.columns["count"] = counts.itemsets[itemsets.rows].tolist()
    judged = rules if model.rules else itemsets
    judged.columns["holds"] = recount.holds[judged.rows].tolist()
    return rules, itemsets


def _claimed_tables(model: AssociationModel, n: int) -> tuple[_PageTable, _PageTable]:
    """The stored numbers, and what follows from those that could be true."""
    supports = np.stack(implied_supports(model))
    is_possible = _could_be_true(supports, model.rules.numbers("confidence"))
    values = {
        name: np.where(is_possible, implied_measure(model, name), model.rules.numbers(name))
        for name in MEASURES
    }
    rules = _table(model.rules, values, wrong={})
    itemsets = _table(model.itemsets, {"support": model.itemsets.numbers("support")}, wrong={})

    counts = np.where(is_possible & (n > 0), supports * n, np.nan)
    rules.columns["counts"] = _whole_counts(counts[:, rules.rows], n)
    return rules, itemsets


def _could_be_true(supports: Floats, confidence: Floats) -> Mask:
    """Whether some data could give each rule's numbers, allowing for the coarsest rounding."""
    both, antecedent, consequent = supports
    only_antecedent, only_consequent = antecedent - both, consequent - both
    neither = 1 - antecedent - consequent + both
    no_negative_share = (np.stack([only_antecedent, only_consequent, neither]) > -COARSEST).all(axis=0)
    contradicts_confidence = np.abs(both - confidence * antecedent) > COARSEST
    could_be: Mask = (both >= 0) & no_negative_share & ~contradicts_confidence
    return could_be


def _whole_counts(counts: Floats, n: int) -> list[list[float] | None]:
    """For each rule, the counts of both sides, its antecedent and its consequent; None where they clash."""
    rounded = np.rint(counts)
    both, antecedent, consequent = rounded
    fit = (both <= np.minimum(antecedent, consequent)) & (antecedent + consequent - both <= n)
    return [row if fits else None for row, fits in zip(rounded.T.tolist(), fit, strict=True)]


def _table(
    rows: RuleColumns | ItemSetColumns, values: dict[str, Floats], wrong: dict[str, Mask]
) -> _PageTable:
    """`values` has the numbers to show for each measure, and `wrong` where the stored ones disagree."""
    stored = {name: rows.numbers(name) for name in values}
    shown = rows_to_show(len(rows), _scores(stored, values, wrong))
    ids = rows.ids if isinstance(rows, RuleColumns) else rows.table["id"]
    columns = {
        "id": ids.gather(shown).to_list(),
        "stored": _finite_numbers(stored, shown),
        "value": _finite_numbers(values, shown),
        "wrong": [[name for name, is_wrong in wrong.items() if is_wrong[row]] for row in shown],
    }
    return _PageTable(shown, columns)


def _scores(stored: dict[str, Floats], values: dict[str, Floats], wrong: dict[str, Mask]) -> Iterator[Floats]:
    """What earns a row its place on a full page: a high value, or a large disagreement."""
    yield from values.values()
    for name, is_wrong in wrong.items():
        # A number that the data leaves undefined disagrees most of all.
        disagreement = np.nan_to_num(np.abs(stored[name] - values[name]), nan=np.inf)
        yield np.where(is_wrong, disagreement, np.nan)


def _finite_numbers(measures: dict[str, Floats], rows: Ints) -> list[dict[str, float | None]]:
    """The measures of each of these rows, with None for what JSON cannot hold."""
    frame = pl.DataFrame({name: values[rows] for name, values in measures.items()})
    return frame.select(pl.when(pl.all().is_finite()).then(pl.all())).to_dicts()


def _item_name(item: Item) -> str:
    return item.value if item.mapped_value in (None, item.value) else f"{item.value} ({item.mapped_value})"
