"""The rules and itemsets that go on a page, as the JSON that its scripts read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import polars as pl

from ..auditing.comparison import Column
from ..int_sets import Floats, Ints, Mask
from ..measures import MEASURES
from ..model import AssociationModel, ItemSetColumns, RuleColumns
from ..model.implied_measures import implied_measure, implied_supports
from ..precision import COARSEST
from .audit import Recount

LIMIT = 2000
"""The most rules, and the most itemsets, on a page: each is a point for the browser to draw."""


def page_data(model: AssociationModel, recount: Recount | None) -> dict[str, Any]:
    rules, itemsets = model.rules, model.itemsets
    if recount:
        *of_rules, of_itemsets = recount.columns
        counts, n = recount.counts, recount.counts.n
        values = {column.name: column.exact for column in of_rules}
        rule_rows, rule_table = _table(rules, rules.ids, values, of_rules)
        itemset_rows, itemset_table = _table(
            itemsets, itemsets.table["id"], {"support": of_itemsets.exact}, [of_itemsets]
        )
        sides = np.stack([side[rule_rows] for side in (counts.both, counts.antecedent, counts.consequent)])
        itemset_table["count"] = counts.itemsets[itemset_rows].tolist()
        judged, rows = (rule_table, rule_rows) if rules else (itemset_table, itemset_rows)
        judged["holds"] = recount.holds[rows].tolist()
    else:
        n = model.number_of_transactions or 0
        shares = np.stack(implied_supports(model))
        sound = _can_be(shares, rules.numbers("confidence"))
        values = {
            name: np.where(sound, implied_measure(model, name), rules.numbers(name)) for name in MEASURES
        }
        rule_rows, rule_table = _table(rules, rules.ids, values)
        itemset_rows, itemset_table = _table(
            itemsets, itemsets.table["id"], {"support": itemsets.numbers("support")}
        )
        sides = np.rint(np.where(sound & (n > 0), shares * n, np.nan)[:, rule_rows])

    both, antecedent, consequent = sides
    possible = (both <= np.minimum(antecedent, consequent)) & (antecedent + consequent - both <= n)
    rule_table["counts"] = [row if ok else None for row, ok in zip(sides.T.tolist(), possible, strict=True)]
    rule_table["antecedent"] = itemsets.members.take(rules.antecedents[rule_rows]).tolist()
    rule_table["consequent"] = itemsets.members.take(rules.consequents[rule_rows]).tolist()
    itemset_table["items"] = itemsets.members.take(itemset_rows).tolist()
    shown = (*rule_table["antecedent"], *rule_table["consequent"], *itemset_table["items"])
    return {
        "n": n,
        "recounted": recount is not None,
        "items": {item: _name(model, item) for members in shown for item in members},
        "rules": _records(rule_table),
        "itemsets": _records(itemset_table),
    }


def _can_be(shares: Floats, confidence: Floats) -> Mask:
    """Whether some data could give these numbers, roughly. Nothing follows from those that none could."""
    both, antecedent, consequent = shares
    cells = np.stack([both, antecedent - both, consequent - both, 1 - antecedent - consequent + both])
    contradicted = np.abs(both - confidence * antecedent) > COARSEST
    fits: Mask = (cells > -COARSEST).all(axis=0) & (both >= 0) & ~contradicted
    return fits


def _table(
    part: RuleColumns | ItemSetColumns,
    ids: pl.Series,
    values: dict[str, Floats],
    compared: Iterable[Column] = (),
) -> tuple[Ints, dict[str, list[Any]]]:
    """The rows to show and their columns. `values` are the truest numbers that there are."""
    wrong = {column.name: column.wrong for column in compared}
    stored = {name: part.numbers(name) for name in values}

    def merits() -> Iterator[Floats]:
        yield from values.values()
        for name, mask in wrong.items():  # a number that should not exist at all disagrees most
            yield np.where(mask, np.nan_to_num(np.abs(stored[name] - values[name]), nan=np.inf), np.nan)

    def numbers(columns: dict[str, Floats]) -> list[dict[str, Any]]:
        frame = pl.DataFrame({name: column[rows] for name, column in columns.items()})
        return frame.select(pl.when(pl.all().is_finite()).then(pl.all())).to_dicts()

    rows = np.arange(len(part)) if len(part) <= LIMIT else _chosen(len(part), list(merits()))
    return rows, {
        "id": ids.gather(rows).to_list(),
        "stored": numbers(stored),
        "value": numbers(values),
        "wrong": [[name for name, mask in wrong.items() if mask[row]] for row in rows],
    }


def _chosen(total: int, merits: list[Floats]) -> Ints:
    """Half of the room goes to the best by each merit, and the rest to an even sample."""
    merits = [merit for merit in merits if not np.isnan(merit).all()]
    chosen = np.zeros(total, bool)
    for merit in merits:
        best = np.argsort(-merit, kind="stable")[: LIMIT // 2 // len(merits)]
        chosen[best[~np.isnan(merit[best])]] = True
    rest, room = np.flatnonzero(~chosen), LIMIT - int(chosen.sum())
    chosen[rest[np.arange(room) * len(rest) // room]] = True
    return np.flatnonzero(chosen)


def _name(model: AssociationModel, row: int) -> str:
    item = model.items[row]
    return item.value if item.mapped_value in (None, item.value) else f"{item.value} ({item.mapped_value})"


def _records(table: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
