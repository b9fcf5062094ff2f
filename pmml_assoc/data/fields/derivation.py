"""Which fields must be read, and which computed, to get the derived fields that items belong to."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from ...model import Field
from ...model.expressions import Expression, fields_read_by
from ...wording import first_few
from .expressions import Calculator, unsupported_parts
from .treatments import with_ranking
from .values import TYPES, Fault, FieldValues

_CAUSES = {
    Fault.MISSING_ARGUMENT: "a function has a missing argument",
    Fault.INVALID_RESULT: "a calculation has no result, as in a division by zero",
    Fault.REPEATED_KEY: "its MapValues has different results for one key",
    Fault.WRONG_TYPE: "a value is not of the type that is needed",
}


@dataclass(frozen=True)
class Derivation:
    """How to get some derived fields from data that has certain columns."""

    steps: list[tuple[Field, Expression]]
    """The fields to compute, each after those that it reads."""
    obstacles: dict[str, str]
    """For each field that can be neither computed nor read, the reason."""

    @cached_property
    def computed(self) -> set[str]:
        return {field.name for field, _ in self.steps}

    @cached_property
    def inputs(self) -> list[str]:
        """The fields to take from the data in order to compute the others."""
        read = dict.fromkeys(source for field, _ in self.steps for source in _sources(field))
        return [name for name in read if name not in self.computed]

    def compute(
        self, inputs: Mapping[str, FieldValues], rows: int, calculator: Calculator
    ) -> dict[str, FieldValues]:
        known = dict(inputs)
        for field, expression in self.steps:
            values = calculator.values(expression, known, rows).cast(field.data_type)
            known[field.name] = with_ranking(values, field)
        return known

    def explain(self, name: str, fault: int, cells: Mapping[str, object]) -> str:
        """Why a row with these cells has this fault in a field. It reads on from "cannot compute"."""
        reached = {name}
        for field, expression in reversed(self.steps):
            if field.name in reached:
                reached.update(fields_read_by(expression))
        given = [
            f"{source} = {cells[source]!r}" if cells.get(source) not in (None, "") else f"no {source}"
            for source in self.inputs
            if source in reached
        ]
        return f"{name!r}{f' from {first_few(given)}' if given else ''}: {_CAUSES[Fault(fault)]}"


def derivation(
    fields: Mapping[str, Field],
    wanted: Collection[str],
    columns: Collection[str],
    *,
    in_one_row: bool = False,
) -> Derivation:
    """A field is computed wherever the data has all that it takes. Otherwise its own column is read.

    One row may leave out an input, which is then a missing value.
    """
    order, circles = in_order(fields, wanted)
    defined = [fields[name] for name in order if name in fields]
    lacking = _lacking_inputs(defined, columns)
    obstacles = dict(circles)
    for field in (each for each in defined if each.derived and each.name not in circles):
        if obstacle := _own_obstacle(field, fields) or _first(obstacles, _absent_sources(field, columns)):
            obstacles[field.name] = obstacle
        elif field.name in lacking and not in_one_row:
            obstacles[field.name] = f"there is no column {lacking[field.name]!r} to compute it from"
    steps = _steps(defined, wanted, not_computed=obstacles.keys() | (lacking.keys() & set(columns)))
    return Derivation(steps, {name: obstacles[name] for name in obstacles.keys() - set(columns)})


def _sources(field: Field) -> list[str]:
    return fields_read_by(field.expression) if field.expression else []


def _absent_sources(field: Field, columns: Collection[str]) -> list[str]:
    return [source for source in _sources(field) if source not in columns]


def _lacking_inputs(ordered: Sequence[Field], columns: Collection[str]) -> dict[str, str]:
    """For each field that the columns are not enough to compute, an input behind it that they lack."""
    lacking: dict[str, str] = {}
    for field in ordered:
        if column := _first(lacking, _absent_sources(field, columns)) if field.derived else field.name:
            lacking[field.name] = column
    return lacking


def _steps(
    ordered: Sequence[Field], wanted: Collection[str], not_computed: Collection[str]
) -> list[tuple[Field, Expression]]:
    """Only the fields that the wanted ones need."""
    needed, steps = set(wanted), []
    for field in reversed(ordered):
        if field.expression and field.name in needed and field.name not in not_computed:
            steps.append((field, field.expression))
            needed.update(_sources(field))
    return steps[::-1]


def _first(by_name: Mapping[str, str], names: Iterable[str]) -> str | None:
    return next((by_name[name] for name in names if name in by_name), None)


def _own_obstacle(field: Field, fields: Mapping[str, Field]) -> str | None:
    if part := unsupported_definition(field):
        return f"{field.name!r} has {part}, which is not supported"
    for source in _sources(field):
        if source not in fields:
            return f"{field.name!r} reads the undefined field {source!r}"
        if (data_type := fields[source].data_type) not in TYPES:
            return f"{field.name!r} reads {source!r}, whose dataType {data_type!r} is not supported"
    return None


def unsupported_definition(field: Field) -> str | None:
    """The first part of a derived field's own definition that we cannot compute, if any."""
    if field.expression is None:
        return field.unsupported or "no expression"
    if field.data_type not in TYPES:
        return f"dataType={field.data_type!r}"
    return next(unsupported_parts(field.expression), None)


def in_order(fields: Mapping[str, Field], wanted: Iterable[str]) -> tuple[list[str], dict[str, str]]:
    """The wanted fields and all that they read, each after its sources. Then those on a circle, in words."""
    sources: dict[str, list[str]] = {}
    waiting = list(wanted)
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = _sources(fields[name]) if name in fields else []
            waiting += sources[name]
    circles: dict[str, str] = {}
    while True:
        try:
            return list(TopologicalSorter(sources).static_order()), circles
        except CycleError as error:
            circle = error.args[1][:0:-1]
            through = f", through {first_few(circle[1:], repr)}" if circle[1:] else ""
            circles |= dict.fromkeys(circle, f"{circle[0]!r} is computed from itself{through}")
            sources |= {name: [] for name in circle}
