"""`from_rules`: another tool's rules as a model that is ready to write."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal

import polars as pl

from ..auditing.comparison import compare
from ..auditing.filling import Weak, filled_from
from ..counting.model_counts import Counts, tally
from ..data.loading import Data, as_transactions
from ..errors import DataError, ModelError, UsageError, require_choice
from ..findings import Report
from ..int_sets import IntSets
from ..model import AssociationModel, AssociationRule
from ..runtime.files import Input
from .derived_measures import derived
from .miners import frame_or_rules, items_column
from .model_settings import Description
from .rule_table import RuleTable
from .table_files import is_pmml, read_table

_POSITIONS = (
    "the items are whole numbers, as mlxtend gives column positions when it mines without use_colnames=True: "
    "mine with that or, if they are the products' own numbers, give --numbered-items (numbered_items=True)"
)
_GOES_WITHOUT_SAYING = ("attribute-added", "attribute-updated", "measure-added")


def from_rules(
    rules: Any,
    data: Data | None = None,
    *,
    recompute: bool = False,
    weak: Weak = "error",
    number_of_transactions: int | None = None,
    kind: Literal["transactional", "table"] | None = None,
    name: str | None = None,
    group_field: str | None = None,
    item_field: str | None = None,
    display_names: Mapping[Any, str] | None = None,
    weights: Mapping[Any, float] | None = None,
    numbered_items: bool = False,
    **reading: Any,
) -> AssociationModel:
    """A model from pairs, a frame or saved table of rules or itemsets, or a miner's own result.

    With `data`, every number is computed from it, and a given one that disagrees is an error unless
    `recompute`. Without, the given numbers are kept and what they imply is derived. `weak` and `reading`
    are as for `fill`. The model is transactional unless its items are a table's categories.

    >>> print(from_rules([({"milk"}, {"bread"})], [["milk", "bread"], ["milk"], ["tea"], []]).rules[0])
    {milk} -> {bread} (support 0.25, confidence 0.5, lift 2, leverage 0.125, affinity 0.5)
    """
    require_choice("weak", weak, ("error", "drop", "keep"))
    description = Description(kind, name, group_field, item_field, display_names, weights)
    if data is None and (recompute or reading.keys() - {"encoding"}):
        raise UsageError(f"{'recompute' if recompute else next(iter(reading))} needs data")
    source = _opened(rules, reading.get("encoding") if data is None else None)
    given = source if isinstance(source, RuleTable) else None
    stated = given.number_of_transactions if given else None
    if None not in (stated, number_of_transactions) and stated != number_of_transactions:
        raise ModelError(f"the rules come from {stated:,} transactions, not {number_of_transactions:,}")
    n = stated if number_of_transactions is None else number_of_transactions
    may_be_positions = given is not None and given.may_be_positions and not numbered_items

    def stating(known: Collection[str] = ()) -> AssociationModel:
        model = source.model(known) if isinstance(source, RuleTable) else AssociationModel(source)
        return description.before_counting(replace(model, number_of_transactions=n))

    if data is None:
        if may_be_positions:
            raise ModelError(_POSITIONS)
        if given and (cell := given.doubtful_comma):
            raise ModelError(f"a comma in {cell!r} may be part of a name: give the data, which settles it")
        return description.after_counting(derived(stating()))

    model, reading = stating(), items_column(rules, data) | reading
    if given and given.has_bare_commas:  # only the data's names tell a comma within one from a separator
        data = _rereadable(data)
        names = tally(model, IntSets.of([]), data, **reading).items["value"]
        model = stating(names.filter(names.str.contains(",")).to_list())
    # No threshold is given, so no rule can fall below one.
    model = replace(model, minimum_support=0, minimum_confidence=0)
    counts = _borne_out(model, data, reading, recompute=recompute, may_be_positions=may_be_positions)
    model = filled_from(model, counts, weak)
    changes = tuple(change for change in model.changes if change.code not in _GOES_WITHOUT_SAYING)
    model = replace(model, minimum_support=None, minimum_confidence=None, changes=changes)
    return description.after_counting(model, counts.tally.items)


def _opened(rules: Any, encoding: str | None) -> RuleTable | list[AssociationRule]:
    if isinstance(rules, str | os.PathLike | bytes | Input) or hasattr(rules, "readline"):
        if is_pmml(file := Input.of(rules)):
            raise UsageError(f"{file.name or 'this'} is PMML, not a table of rules: use read or fill")
        rules = read_table(file, encoding)
    found = frame_or_rules(rules)
    return RuleTable.of(found) if isinstance(found, pl.DataFrame) else found


def _rereadable(data: Any) -> Any:
    if hasattr(data, "readline") or (isinstance(data, str | os.PathLike) and str(data) == "-"):
        return Input.of(data)
    return as_transactions(data) if isinstance(data, Iterator) else data


def _borne_out(
    model: AssociationModel, data: Data, reading: dict[str, Any], *, recompute: bool, may_be_positions: bool
) -> Counts:
    """The model's counts, provided that its given numbers agree with them or need not."""
    try:
        counts = Counts.of(model, data, **reading)
    except DataError as error:
        if may_be_positions:
            raise DataError(f"{error.args[0]}. Also, {_POSITIONS}") from error
        raise
    wrong = compare(model, counts).only("error")
    # That the data gives the same supports is the only proof that the numbers are products.
    if may_be_positions and not (wrong.ok and model.rows.table["support"].count()):
        raise ModelError(_POSITIONS, wrong)
    if not (wrong.ok or recompute):
        raise ModelError(
            "the given numbers disagree with the data; if it is the right data, "
            "--recompute (recompute=True) takes every number from it",
            Report([counts.summary, counts.findings, wrong]),
        )
    return counts
