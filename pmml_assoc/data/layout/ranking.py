"""The candidates of some data, ranked by their signs."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import polars as pl

from ...errors import DataError
from ...wording import EXAMPLES
from ..options import ReadOptions
from ..sources.grid import Source
from .candidates import candidates
from .columns import Profile, Sample
from .layouts import TableRows, end_to_end
from .signs import Candidate

Opener = Callable[[ReadOptions], Source]


def samples_of(open_source: Opener, options: ReadOptions) -> list[Sample]:
    """A sample under each row that may be the header."""
    source = open_source(options)
    others = (reopened(open_source, options, header=header) for header in source.headers[1:])
    return [Sample(source, options, {}), *chain(*others)]


def reopened(open_source: Opener, options: ReadOptions, **changes: Any) -> list[Sample]:
    """The sample under other options, if they allow one."""
    options = replace(options, **changes)
    with suppress(DataError):
        return [Sample(open_source(options), options, {})]
    return []


def ranked(sample: Sample) -> list[Candidate]:
    found = (Candidate(reading, sample) for reading in candidates(sample))
    return sorted(found, key=lambda candidate: candidate.evidence, reverse=True)


def likeliest(samples: list[Sample]) -> list[Candidate]:
    """The readings that nothing beats. Signs rank only those that share a header."""
    best = _strongest(samples)
    if len(best) == 1 and (late := _late_values(best[0])):
        sample = best[0].sample
        samples[samples.index(sample)] = Sample(sample.source, sample.options, late)
        return _strongest(samples)
    return best


def _strongest(samples: list[Sample]) -> list[Candidate]:
    lists = list(map(ranked, samples))
    best = [[c for c in rows if any(c.evidence) and c.evidence == rows[0].evidence] for rows in lists]
    if best[0] and not samples[0].is_named:
        # Nothing in the rows below can show that a doubtful first row is one of them.
        kinds = {type(c.reading) for c in best[0]}
        alike = ([c for c in rows if type(c.reading) in kinds][:1] for rows in lists)
        best = [own or other for own, other in zip(best, alike, strict=True)]
    options = samples[0].options
    is_narrowed = options.layout or options.items or options.item_separator or options.quantity
    if any(best) or not (is_narrowed or samples[0].source.layout):
        return list(chain(*best))
    # The options are evidence too. Spaces are so common in names that they must be asked for.
    is_asked = options.item_separator == " "
    return [c for c in chain(*lists) if is_asked or getattr(c.reading, "packing", None) != " "]


def _late_values(candidate: Candidate) -> dict[str, set[str]]:
    """It takes every row to know that a column holds nothing but true and false."""
    reading, sample = candidate.reading, candidate.sample
    flags = reading.flags if isinstance(reading, TableRows) and reading.layout == "table" else ()
    unsure = tuple(c.name for c in candidate.items if c.name in flags and c.column.dtype != pl.Boolean)
    late: dict[str, set[str]] = {}
    for frame in sample.source.values(TableRows((), unsure)) if unsure else ():
        for names, cells in end_to_end(frame, unsure):
            for name in names if Profile(cells.unique(), sample.options).others else ():
                others = Profile(frame[name], sample.options).others
                late.setdefault(name, set()).update(islice(sorted(others, reverse=True), EXAMPLES))
    return late
