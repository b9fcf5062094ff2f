"""Fits an element's children into the slots of its schema, and finds the fewest that are out of order."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from .content_model import ANY, Slot


class Arrangement(NamedTuple):
    slot_numbers: list[int | None]
    """For each child, the slot that it fills. None if it fits no slot."""
    misplaced: list[int]
    """The positions of the fewest children that must move to put all in order."""


class _Run(NamedTuple):
    """Neighbouring children of one name, which stay or move together."""

    fitting_slots: list[int]
    size: int


class _Chain(NamedTuple):
    """Runs that are in order, as a list linked from the last run back to the first."""

    weight: float
    run_number: int
    slot_number: int
    previous: _Chain | None


def arrange(slots: Sequence[Slot], children: Sequence[str]) -> Arrangement:
    fitting = {child: _fitting_slots(slots, child) for child in set(children)}
    runs = [_Run(fitting[child], len(list(run))) for child, run in groupby(children)]
    staying = _runs_that_stay(slots, runs)
    slot_numbers: list[int | None] = []
    misplaced: list[int] = []
    for number, run in enumerate(runs):
        if number in staying:
            slot_numbers += [staying[number]] * run.size
        elif run.fitting_slots:
            misplaced += range(len(slot_numbers), len(slot_numbers) + run.size)
            slot_numbers += [run.fitting_slots[-1]] * run.size
        else:
            slot_numbers += [None] * run.size
    return Arrangement(slot_numbers, misplaced)


def _fitting_slots(slots: Sequence[Slot], child: str) -> list[int]:
    return [number for number, slot in enumerate(slots) if child in slot.names or ANY in slot.names]


def _runs_that_stay(slots: Sequence[Slot], runs: Sequence[_Run]) -> dict[int, int]:
    """The slot of each run in the heaviest chain: a longest increasing subsequence, weighted by size."""
    heaviest: list[_Chain | None] = [None] * len(slots)  # among the chains that end in or before each slot
    for run_number, run in enumerate(runs):
        for slot_number in reversed(run.fitting_slots):
            previous = heaviest[slot_number]
            tie_break = 0.1 * slots[slot_number].min_occurs  # a required child stays
            chain = _Chain(_weight(previous) + (run.size + tie_break), run_number, slot_number, previous)
            for later in range(slot_number, len(slots)):
                if chain.weight > _weight(heaviest[later]):
                    heaviest[later] = chain
    staying = {}
    link = heaviest[-1] if slots else None
    while link:
        staying[link.run_number] = link.slot_number
        link = link.previous
    return staying


def _weight(chain: _Chain | None) -> float:
    return chain.weight if chain else 0
