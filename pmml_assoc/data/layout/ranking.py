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
from .layouts import LIST, TableRows, end_to_end
from .reading import column_of
from .signs import Candidate, with_strongest_signs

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
    lists = [[Candidate(reading, sample) for reading in candidates(sample)] for sample in samples]
    best = list(map(with_strongest_signs, lists))
    headerless = [c for c in chain(*best) if c.sample.source.headers[:1] == ["none"]]
    if headerless:  # nothing in the rows below can show that a doubtful first row is one of them
        best = [own or _most_like(headerless[0], others) for own, others in zip(best, lists, strict=True)]
    if any(best) or not (samples[0].options.narrows_layout or samples[0].source.layout):
        return list(chain(*best))
    # The options are evidence too, but not for splitting cells at a mark that they do not name.
    allowed = (None, LIST, samples[0].options.item_separator)
    return [c for c in chain(*lists) if getattr(c.reading, "packing", None) in allowed]


def _most_like(wanted: Candidate, others: list[Candidate]) -> list[Candidate]:
    return sorted(others, key=lambda other: type(other.reading) is not type(wanted.reading))[:1]


def _late_values(candidate: Candidate) -> dict[str, set[str]]:
    """It takes every row to know that a column holds nothing but true and false."""
    reading, sample = candidate.reading, candidate.sample
    flags = reading.flags if isinstance(reading, TableRows) and reading.layout == "table" else ()
    unsure = tuple(c.name for c in candidate.items if c.name in flags and c.column.dtype != pl.Boolean)
    late: dict[str, set[str]] = {}
    for frame in sample.source.values(TableRows((), unsure)) if unsure else ():
        for names, cells in end_to_end(frame, unsure):
            for name in names if Profile(cells.unique(), sample.options).others else ():
                others = Profile(column_of(frame, name), sample.options).others
                late.setdefault(name, set()).update(islice(sorted(others, reverse=True), EXAMPLES))
    return late
