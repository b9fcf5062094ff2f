"""Replays a model's ModelVerification: do its sample baskets give the outputs that it promises?"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..errors import DataError, ModelError
from ..finding_codes.consumers import VERIFICATION_MISMATCH, VERIFICATION_REPLAYED, VERIFICATION_SKIPPED
from ..findings import Finding, Place, RowFindings
from ..model import AssociationModel, OutputField
from ..pmml.model_verification import FieldTolerance, Record, read_records
from ..reports import Report
from ..wording import first_few, plural


@dataclass(frozen=True)
class ReplayedOutput:
    """One output field of one record: the cells that the file expects, and what the model gives."""

    row: int
    field: OutputField
    expected: list[str]
    actual: Any


def replay_findings(model: AssociationModel) -> Report:
    if model.verification is None:
        return Report()
    from ..recommending.output_fields import is_of_a_rule

    group = model.group_field.name if model.group_field else None
    tolerances, records = read_records(model.verification.xml, group)
    outputs = [field for field in model.outputs if field.name in tolerances and is_of_a_rule(field)]
    known = {field.name for field in model.fields} | {field.name for field in outputs}
    parts: list[Finding | RowFindings] = []
    if unknown := [name for name in tolerances if name not in known]:
        parts.append(_skipped(model, "neither an input nor an output about a rule", first_few(unknown, repr)))
    parts += _replay(model, outputs, records, tolerances)
    return Report(parts)


def _replay(
    model: AssociationModel,
    outputs: list[OutputField],
    records: Mapping[int, Record],
    tolerances: Mapping[str, FieldTolerance],
) -> Iterator[Finding | RowFindings]:
    if not any(field.name in record for record in records.values() for field in outputs):
        yield _skipped(model, "it holds no expected output")
        return
    try:
        replayed = _score(model, outputs, records)
    except (ModelError, DataError) as error:
        yield _skipped(model, error.args[0])
        return
    wrong = [output for output in replayed if not _agrees(output, tolerances[output.field.name])]
    yield _mismatches(model, wrong)
    agreeing = len(replayed) - len(wrong)
    summary = f"replayed {plural(len(records), 'record')}: {agreeing:,} of {len(replayed):,} outputs agree"
    yield VERIFICATION_REPLAYED.finding(summary, _place(model))


def _score(
    model: AssociationModel, outputs: list[OutputField], records: Mapping[int, Record]
) -> list[ReplayedOutput]:
    # Few models have sample baskets, and scoring them loads all that reads data.
    from ..data.basket_matching import basket_of
    from ..recommending.output_fields import OutputEvaluator
    from ..recommending.scorer import score_baskets

    evaluator = OutputEvaluator(replace(model, outputs=tuple(outputs), verification=None))
    results = score_baskets(evaluator, [basket_of(record, model) for record in records.values()])
    return [
        ReplayedOutput(row, field, record[field.name], result[field.name])
        for (row, record), result in zip(records.items(), results.iter_rows(named=True), strict=True)
        for field in outputs
        if field.name in record  # as for any consumer, a cell that is left out promises nothing
    ]


def _agrees(output: ReplayedOutput, tolerance: FieldTolerance) -> bool:
    """A list takes a cell for each member. One value takes one cell, which may be repeated on each row."""
    cells, actual = output.expected, output.actual
    if output.field.is_multi_valued:
        if len(cells) != len(actual):
            return False
        return all(_cell_agrees(cell, value, tolerance) for cell, value in zip(cells, actual, strict=True))
    if isinstance(actual, list) and sorted(cells) == sorted(actual):
        return True  # an itemset, written with a cell for each item
    return all(_cell_agrees(cell, actual, tolerance) for cell in cells)


def _cell_agrees(cell: str, actual: Any, tolerance: FieldTolerance) -> bool:
    if actual is None:
        return False
    if isinstance(actual, float):
        try:
            return tolerance.accepts(float(cell), actual)
        except ValueError:
            return False
    return cell == actual or _items_by_side(cell) == _items_by_side(_as_text(actual))


def _items_by_side(text: str) -> list[list[str]]:
    """PMML does not say how to spell a set or a rule in one cell, so brackets and order are ignored.

    >>> _items_by_side("{tea, jam} -> [milk]")
    [['jam', 'tea'], ['milk']]
    """
    sides = (side.strip("{}[] \t\n") for side in text.split("->"))
    return [sorted(item.strip() for item in side.split(",")) for side in sides]


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_as_text, value)) or "nothing"
    return "nothing" if value is None else str(value)


def _mismatches(model: AssociationModel, wrong: list[ReplayedOutput]) -> RowFindings:
    def message(output: ReplayedOutput) -> str:
        return (
            f"{output.field.name} should be {_as_text(output.expected)} by this record, "
            f"but the model gives {_as_text(output.actual)}"
        )

    def details(output: ReplayedOutput) -> dict[str, Any]:
        return {"field": output.field.name, "expected": output.expected, "actual": output.actual}

    def place(output: ReplayedOutput) -> Place:
        return _place(model, "ModelVerification/InlineTable/row", output.row)

    return VERIFICATION_MISMATCH.each(wrong, message, place, details)


def _skipped(model: AssociationModel, reason: str, what: str = "the ModelVerification") -> Finding:
    return VERIFICATION_SKIPPED.finding(f"cannot replay {what}: {reason}", _place(model))


def _place(model: AssociationModel, path: str = "ModelVerification", number: int = 0) -> Place:
    return model.origin.locate(path, number) if model.origin else (None, None)
