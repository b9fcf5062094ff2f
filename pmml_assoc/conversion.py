"""`convert`: a model or a table of rules written again, as PMML of any version or as a table."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import polars as pl

from .auditing.filling import Weak, fill, with_output
from .data.loading import Data
from .errors import UsageError
from .findings import Report
from .model import AssociationModel
from .pmml.reading.document import ModelLike, as_model, read_document
from .pmml.writing.document import write
from .recommending.sample_records import exported
from .rule_tables.derived_measures import with_contradictions_noted
from .rule_tables.importing import from_rules
from .rule_tables.table_files import is_pmml
from .rule_tables.writing import table_format, write_table
from .runtime.files import Input, Readable, Writable, refuse_overwrite


def write_rules(
    model: ModelLike, target: Writable, *, itemsets: bool = False, format: str | None = None
) -> None:
    """Save the rules, or the itemsets, as a table that `from_rules` reads back.

    `format` is csv, json, jsonl or parquet, and defaults to the file name's.
    """
    model = as_model(model)
    frame = model.to_frame(itemsets=itemsets or bool(model.itemsets and not model.rules))
    n = pl.lit(model.number_of_transactions or None, pl.Int64)
    write_table([frame.with_columns(number_of_transactions=n)], target, format)


def converted(
    source: Readable,
    data: Data | None = None,
    *,
    name: str | None = None,
    whole: bool = True,
    weak: Weak = "error",
    importing: dict[str, Any] | None = None,
    **reading: Any,
) -> AssociationModel:
    """The model to write. `importing` holds the options of `from_rules`, for a table.

    If the `whole` document is wanted, with no name or data, its other models are mended along with it.
    """
    file = Input.of(source)
    if not is_pmml(file):
        if data is None:  # the other options then describe the sample baskets, if anything
            reading = {option: value for option, value in reading.items() if option == "encoding"}
        return from_rules(file, data, name=name, weak=weak, **(importing or {}), **reading)
    if unused := [option for option in importing or () if option != "recompute" or data is None]:
        raise UsageError(f"{unused[0].replace('_', ' ')} is for a table of rules, and this is PMML")
    document = read_document(file)
    if data is not None:
        return fill(document.pick(name), data, weak=weak, **reading)
    if not whole:
        return document.pick(name)
    model = _mended(document.first(name))
    if name is None and model.origin and document.models[1:]:
        model = replace(model, origin=replace(model.origin, models=tuple(map(_mended, model.origin.models))))
    return model


def convert(
    source: Readable,
    data: Data | None,
    out: str,
    *,
    reading: dict[str, Any],
    exporting: dict[str, Any],
    to: str | None = None,
    version: str | None = None,
    itemsets: bool = False,
    **options: Any,
) -> Report:
    """Write a table if `to` or the name of `out` says so, and otherwise PMML. Reports what changed."""
    to = to or table_format(out) or "pmml"
    if to == "pmml":
        if itemsets or out.lower().endswith((".tsv", ".xlsx", ".xls")):
            raise UsageError("to write a table, end the name in .csv, .parquet, .json or .jsonl")
        model = converted(source, data, **options, **reading)
        return write(exported(model, exporting, reading), out, version=version)
    refuse_overwrite(out, "input", source)
    if version or exporting:
        raise UsageError("a table has no PMML version, Output or ModelVerification")
    model = converted(source, data, whole=False, **options, **reading)
    write_rules(model, out, itemsets=itemsets, format=to)
    return Report(change for change in model.changes if change.code != "output-supplied")


def _mended(model: AssociationModel) -> AssociationModel:
    return with_output(with_contradictions_noted(model))
