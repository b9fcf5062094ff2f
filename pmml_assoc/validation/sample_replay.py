"""Replays a model's ModelVerification: do its sample baskets give the outputs that it promises?"""

from __future__ import annotations

from dataclasses import replace
from itertools import repeat
from typing import Any

from ..data.basket_matching import basket_of
from ..errors import DataError, ModelError
from ..findings import Finding, Place, Report, RowFindings
from ..model import AssociationModel, OutputField
from ..model.fields import resolve
from ..pmml.model_verification import Tolerance, read_records
from ..recommending.output_fields import OutputEvaluator, is_of_a_rule
from ..wording import first_few, plural

_HINT = "the rules or the Output have changed since; convert --verification embeds new records"


def replay_findings(model: AssociationModel) -> Report:
    if model.verification is None:
        return Report()

    def place(path: str = "", number: int = 0) -> Place:
        return model.origin.place(f"ModelVerification{path}", number) if model.origin else (None, None)

    def skipped(what: str, reason: str) -> Finding:
        return Finding("warning", "verification-skipped", f"cannot replay {what}: {reason}", *place())

    group = model.group_field.name if model.group_field else None
    tolerances, records = read_records(model.verification.xml, group)
    fields = {field.name: field for field in model.fields}
    outputs = [field for field in model.outputs if field.name in tolerances and is_of_a_rule(field)]
    known = {*fields, *(field.name for field in outputs)}
    found: list[Finding | RowFindings] = []
    if others := [repr(name) for name in tolerances if name not in known]:
        found.append(skipped(first_few(others), "neither an input nor an output about a rule"))
    named = {pair[0] for item in model.items if (pair := resolve(item, fields))}
    if derived := [repr(name) for name, field in fields.items() if field.derived and name in named]:
        return Report(
            [*found, skipped("the ModelVerification", f"items come from derived {first_few(derived)}")]
        )
    # As for any consumer, a cell that is left out promises nothing.
    promises = [(row, field) for row, record in records.items() for field in outputs if field.name in record]
    if not promises:
        return Report([*found, skipped("the ModelVerification", "it holds no expected output")])
    try:
        evaluator = OutputEvaluator(replace(model, outputs=tuple(outputs), verification=None))
        table = evaluator.frame_of([basket_of(record, model) for record in records.values()])
    except (ModelError, DataError) as error:
        return Report([*found, skipped("the ModelVerification", error.args[0])])
    results = dict(zip(records, table.iter_rows(named=True), strict=True))
    broken = [
        (row, field.name, records[row][field.name], results[row][field.name])
        for row, field in promises
        if not _kept(field, records[row][field.name], results[row][field.name], tolerances[field.name])
    ]
    mismatches = RowFindings(
        "error",
        "verification-mismatch",
        broken,
        lambda case: (
            f"{case[1]} should be {_shown(case[2])} by this record, but the model gives {_shown(case[3])}"
        ),
        lambda case: place("/InlineTable/row", case[0]),
        _HINT,
        lambda case: dict(zip(("field", "expected", "actual"), case[1:], strict=True)),
    )
    kept = len(promises) - len(broken)
    summary = f"replayed {plural(len(records), 'record')}: {kept:,} of {len(promises):,} outputs agree"
    return Report([*found, mismatches, Finding("note", "verification-replayed", summary, *place())])


def _kept(field: OutputField, cells: list[str], actual: Any, tolerance: Tolerance) -> bool:
    """A list takes a cell for each member. One value takes one cell, which may be repeated on each row."""
    if field.is_multi_valued:
        return len(cells) == len(actual) and all(map(_same, cells, actual, repeat(tolerance)))
    is_itemset = isinstance(actual, list) and sorted(cells) == sorted(actual)
    return is_itemset or all(_same(cell, actual, tolerance) for cell in cells)


def _same(cell: str, actual: Any, tolerance: Tolerance) -> bool:
    if isinstance(actual, float):
        try:
            return tolerance.accepts(float(cell), actual)
        except ValueError:
            return False
    # PMML does not say how to spell a set or a rule in one cell.
    return actual is not None and (cell == actual or _words(cell) == _words(_shown(actual)))


def _words(text: str) -> list[list[str]]:
    return [sorted(word.strip() for word in side.strip("{}[] \t\n").split(",")) for side in text.split("->")]


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "nothing"
    return "nothing" if value is None else str(value)
