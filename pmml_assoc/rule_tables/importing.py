"""`from_rules`: another tool's rules as a model that is ready to write."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import polars as pl

from ..auditing.comparison import compare
from ..auditing.filling import fill_from_counts
from ..auditing.weak_rules import Weak
from ..counting.model_counts import Counts, tally
from ..data.loading import Data, as_transactions
from ..errors import DataError, ModelError, UsageError, require_choice
from ..finding_codes.auditing import MEASURE_ADDED
from ..finding_codes.writing import ATTRIBUTE_ADDED, ATTRIBUTE_UPDATED
from ..int_sets import IntSets
from ..model import AssociationModel, AssociationRule
from ..reports import Report
from ..runtime.files import Input, is_file
from ..wording import option
from .derived_measures import with_derived_measures
from .miners import frame_or_rules, reading_like_spark
from .model_settings import ModelSettings
from .rule_table import RuleTable
from .stated_model import stated_model
from .table_files import is_pmml, read_table

_GOES_WITHOUT_SAYING = {code.name for code in (ATTRIBUTE_ADDED, ATTRIBUTE_UPDATED, MEASURE_ADDED)}
"""What filling reports of any new model."""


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
    settings = ModelSettings(kind, name, group_field, item_field, display_names, weights)
    if data is None:
        _refuse_data_options(reading, recompute=recompute)
    # With data, the encoding is the data's.
    source = _opened(rules, reading.get("encoding") if data is None else None)
    given = _GivenRules(source, settings, _number_of_transactions(source, number_of_transactions))
    may_be_positions = not numbered_items and given.table is not None and given.table.may_be_positions
    if data is None:
        if may_be_positions:
            raise ModelError(_positions_message())
        return _without_data(given)

    reading = reading_like_spark(rules, data) | reading
    model, data = _with_commas_settled(given, data, reading)
    # No threshold is given, so no rule can fall below one.
    model = replace(model, minimum_support=0, minimum_confidence=0)
    counts = _checked_counts(model, data, reading, recompute=recompute, may_be_positions=may_be_positions)
    model = fill_from_counts(model, counts, weak)
    changes = tuple(change for change in model.changes if change.code not in _GOES_WITHOUT_SAYING)
    model = replace(model, minimum_support=None, minimum_confidence=None, changes=changes)
    return settings.after_counting(model, counts.tally.items)


@dataclass(frozen=True)
class _GivenRules:
    """The rules, and what the caller says of them."""

    source: RuleTable | list[AssociationRule]
    settings: ModelSettings
    number_of_transactions: int | None

    @property
    def table(self) -> RuleTable | None:
        return self.source if isinstance(self.source, RuleTable) else None

    def model(self, names_with_commas: Collection[str] = ()) -> AssociationModel:
        """A model with only the numbers that were given."""
        if isinstance(self.source, RuleTable):
            model = stated_model(self.source, names_with_commas)
        else:
            model = AssociationModel(self.source)
        model = replace(model, number_of_transactions=self.number_of_transactions)
        return self.settings.before_counting(model)


def _refuse_data_options(reading: Mapping[str, Any], *, recompute: bool) -> None:
    if recompute:
        raise UsageError(f"{option('recompute')} needs data")
    for keyword in reading:
        if keyword != "encoding":
            raise UsageError(f"{option(keyword)} needs data")


def _opened(rules: Any, encoding: str | None) -> RuleTable | list[AssociationRule]:
    if is_file(rules):
        file = Input.of(rules)
        if is_pmml(file):
            raise UsageError(f"{file.name or 'this'} is PMML, not a table of rules: use read or fill")
        rules = read_table(file, encoding)
    found = frame_or_rules(rules)
    return RuleTable.of(found) if isinstance(found, pl.DataFrame) else found


def _number_of_transactions(source: RuleTable | list[AssociationRule], given: int | None) -> int | None:
    """The caller's number or the table's, which must not differ."""
    stated = source.number_of_transactions if isinstance(source, RuleTable) else None
    if given is None:
        return stated
    if stated not in (None, given):
        raise ModelError(f"the rules come from {stated:,} transactions, not {given:,}")
    return given


def _without_data(given: _GivenRules) -> AssociationModel:
    if given.table is not None and (cell := given.table.doubtful_comma):
        raise ModelError(f"a comma in {cell!r} may be part of a name: give the data, which settles it")
    return given.settings.after_counting(with_derived_measures(given.model()))


def _with_commas_settled(
    given: _GivenRules, data: Data, reading: dict[str, Any]
) -> tuple[AssociationModel, Data]:
    """The model, and the data ready to be read.

    Where names have no quotes, only the data's names tell a comma within a name from one between names.
    """
    model = given.model()
    if given.table is None or not given.table.has_bare_commas:
        return model, data
    data = _rereadable(data)
    names = tally(model, IntSets.of([]), data, **reading).items["value"]
    return given.model(names.filter(names.str.contains(",")).to_list()), data


def _rereadable(data: Any) -> Any:
    """The data in a form that can be read twice, as a stream and an iterator cannot."""
    is_path = isinstance(data, str | os.PathLike) and str(data) != "-"
    if is_file(data) and not is_path:
        return Input.of(data)
    return as_transactions(data) if isinstance(data, Iterator) else data


def _checked_counts(
    model: AssociationModel, data: Data, reading: dict[str, Any], *, recompute: bool, may_be_positions: bool
) -> Counts:
    """The model's counts, which its given numbers must agree with unless they are to be recomputed."""
    try:
        counts = Counts.of(model, data, **reading)
    except DataError as error:
        if may_be_positions:
            raise DataError(f"{error.args[0]}. Also, {_positions_message()}") from error
        raise
    wrong = compare(model, counts).only("error")
    # That the data gives the same supports is the only proof that the numbers are products.
    if may_be_positions and not (wrong.ok and model.rows.table["support"].count()):
        raise ModelError(_positions_message(), wrong)
    if not (wrong.ok or recompute):
        raise ModelError(
            "the given numbers disagree with the data; if it is the right data, "
            f"{option('recompute', True)} takes every number from it",
            Report([counts.summary, counts.findings, wrong]),
        )
    return counts


def _positions_message() -> str:
    return (
        "the items are whole numbers, which may be the column positions that mlxtend gives by default: "
        "mine again with use_colnames=True or, if they are the products' own numbers, "
        f"give {option('numbered_items', True)}"
    )
