"""What `convert` does: a model from PMML or from a table, mended and cut down."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .auditing.filling import fill, with_output
from .auditing.weak_rules import Weak
from .data.loading import Data
from .data.sources.file_selection import is_folder
from .destination import Destination
from .errors import UsageError
from .finding_codes.writing import ROWS_SELECTED
from .model import AssociationModel
from .pmml.reading.document import read_document
from .reports import Report
from .rule_tables.derived_measures import with_contradictions_noted
from .rule_tables.importing import from_rules
from .rule_tables.table_files import is_pmml
from .runtime.files import Input, Readable, refuse_overwrite
from .wording import option, plural


def convert(
    source: Readable,
    data: Data | None,
    destination: Destination,
    *,
    reading: Mapping[str, Any],
    filters: Mapping[str, Any],
    name: str | None = None,
    **options: Any,
) -> Report:
    """Write what `converted` gives, cut down to the rules that pass the `filters` of `select`."""
    if destination.is_table:
        refuse_overwrite(destination.out, "input", source)
    every_model = not (destination.is_table or filters)
    model = converted(source, data, name=name, every_model=every_model, **options, **reading)
    if filters:
        model = _selected(model, filters)
    return destination.write(model, reading, alone=name is not None)


def converted(
    source: Readable,
    data: Data | None = None,
    *,
    name: str | None = None,
    every_model: bool = True,
    weak: Weak = "error",
    importing: dict[str, Any] | None = None,
    name_column: str | None = None,
    weight_column: str | None = None,
    **reading: Any,
) -> AssociationModel:
    """The model to write, from PMML or from a table. `importing` holds the options of `from_rules`.

    With `every_model` and no `name`, the document's other models are mended too. Otherwise one is picked.
    """
    file = source if is_folder(source) else Input.of(source)
    importing = importing or {}
    columns: dict[str, Any] = {"name_column": name_column, "weight_column": weight_column}
    if data is None and any(columns.values()):
        raise UsageError(f"{option('name_column')} and {option('weight_column')} need data")
    if not (isinstance(file, Input) and is_pmml(file)):
        reading = _only_encoding(reading) if data is None else reading
        return from_rules(file, data, name=name, weak=weak, **importing, **columns, **reading)
    _refuse_table_options(importing, has_data=data is not None)
    document = read_document(file)
    if data is not None:
        return fill(document.pick(name), data, weak=weak, **columns, **reading)
    if name is not None or not every_model:
        return _mended(document.pick(name))
    return _mended_with_the_others(document.first())


def _only_encoding(reading: dict[str, Any]) -> dict[str, Any]:
    """Without data, the other options describe the sample baskets, if anything."""
    return {keyword: value for keyword, value in reading.items() if keyword == "encoding"}


def _selected(model: AssociationModel, filters: Mapping[str, Any]) -> AssociationModel:
    selected = model.select(**filters)
    if not model.rows:
        return selected
    before = plural(len(model.rows), "rule" if model.rules else "itemset")
    note = ROWS_SELECTED.finding(f"kept {len(selected.rows):,} of {before}", kept=len(selected.rows))
    return replace(selected, changes=(*selected.changes, note))


def _refuse_table_options(importing: dict[str, Any], *, has_data: bool) -> None:
    for keyword in importing:
        # With data, the numbers of a PMML file are recomputed anyway.
        if not (keyword == "recompute" and has_data):
            raise UsageError(f"{option(keyword)} is for a table of rules, and this is PMML")


def _mended(model: AssociationModel) -> AssociationModel:
    return with_output(with_contradictions_noted(model))


def _mended_with_the_others(model: AssociationModel) -> AssociationModel:
    """Writing a model puts back the other models of its document, so they are mended too."""
    model = _mended(model)
    if model.origin is None or len(model.origin.models) < 2:
        return model
    all_mended = tuple(map(_mended, model.origin.models))
    return replace(model, origin=replace(model.origin, models=all_mended))
