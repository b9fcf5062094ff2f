"""What JPMML and PMML4S, the two programs that score association models, both need of one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...findings import Code, Finding
from ...measures import MEASURES
from ...wording import plural
from .model_in_file import ModelInFile


@dataclass(frozen=True)
class ScoringProgram:
    """A program's name, its codes, and the words for what it does when a need is not met."""

    name: str
    document_code: Code
    fields_code: Code
    no_output_code: Code
    missing_measure_code: Code
    new_item_code: Code
    on_no_output: str
    on_missing_measure: str
    on_new_item: str


def scoring_findings(
    file: ModelInFile, program: ScoringProgram, required_attributes: Iterable[str]
) -> Iterator[Finding]:
    for attribute in required_attributes:
        if attribute not in file.element.attrib:
            code = program.document_code.with_hint("fill adds it")
            yield file.finding(code, f"{program.name} refuses a model with no {attribute}")
    yield from _mining_schema(file, program)
    if not file.model.outputs:
        message = f"{program.name} {program.on_no_output} a model with no Output"
        yield file.finding(program.no_output_code, message)
    yield from _missing_measures(file, program)
    if file.model.group_field:
        yield from _new_items(file, program)


def _mining_schema(file: ModelInFile, program: ScoringProgram) -> Iterator[Finding]:
    if file.element.find("MiningSchema/MiningField") is None:
        yield file.finding(program.fields_code, f"{program.name} cannot score a model with no MiningSchema")
    elif file.model.group_field and not file.active_fields:
        code = program.fields_code.with_hint('give the item field usageType="active"')
        yield file.finding(code, f"{program.name} refuses a group field with no active field beside it")


def _missing_measures(file: ModelInFile, program: ScoringProgram) -> Iterator[Finding]:
    for output, element in file.outputs():
        if output.rank_basis not in MEASURES:
            continue
        if lacking := file.model.rules.table[output.rank_basis].null_count():
            message = (
                f"{output.name!r} ranks by {output.rank_basis}, missing on {plural(lacking, 'rule')}: "
                f"{program.name} {program.on_missing_measure}"
            )
            yield file.finding(program.missing_measure_code, message, at=element)


def _new_items(file: ModelInFile, program: ScoringProgram) -> Iterator[Finding]:
    """By default, a field that lists its Values makes any other product invalid."""
    for element in file.element.iterfind("MiningSchema/MiningField"):
        field = file.active_fields.get(element.get("name", ""))
        if field and field.values and field.invalid_value_treatment == "returnInvalid":
            message = (
                f"{program.name} {program.on_new_item} a basket "
                f"with a product that is not among the Values of {field.name!r}"
            )
            yield file.finding(program.new_item_code, message, at=element)
