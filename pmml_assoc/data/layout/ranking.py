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
from .signs import SIGNS, Candidate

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
    return sorted(_candidates_of(sample), key=lambda candidate: candidate.evidence, reverse=True)


def _candidates_of(sample: Sample) -> list[Candidate]:
    return [Candidate(reading, sample) for reading in candidates(sample)]


def likeliest(samples: list[Sample]) -> list[Candidate]:
    """The readings that nothing beats. Signs rank only those that share a header."""
    best = _strongest(samples)
    if len(best) == 1 and (late := _late_values(best[0])):
        sample = best[0].sample
        samples[samples.index(sample)] = Sample(sample.source, sample.options, late)
        return _strongest(samples)
    return best


def _strongest(samples: list[Sample]) -> list[Candidate]:
    per_header = list(map(_candidates_of, samples))
    best = list(map(_with_strongest_signs, per_header))
    if any(best):
        return _with_doubt_about_header(best, per_header)
    options = samples[0].options
    if not (options.narrows_layout or samples[0].source.layout):
        return []
    # The options are evidence too, but not for splitting cells at a mark that they do not name.
    return [c for c in chain(*per_header) if c.packing in (None, LIST, options.item_separator)]


def _with_strongest_signs(rivals: list[Candidate]) -> list[Candidate]:
    """Each sign in turn narrows them, if any has it. None is left if none has any sign."""
    best: list[Candidate] = []
    for sign in SIGNS:
        best = [candidate for candidate in best or rivals if candidate.has(sign)] or best
        if len(best) == 1:
            break
    return best


def _with_doubt_about_header(
    best: list[list[Candidate]], per_header: list[list[Candidate]]
) -> list[Candidate]:
    """No sign can show that a doubtful top row is data, so each other header keeps a rival."""
    headerless = [c for c in chain(*best) if c.sample.source.headers[:1] == ["none"]]
    if not headerless:
        return list(chain(*best))
    kind = type(headerless[0].reading)
    rivals: list[Candidate] = []
    for with_signs, others in zip(best, per_header, strict=True):
        alike = [other for other in others if type(other.reading) is kind]
        rivals += with_signs or alike[:1] or others[:1]
    return rivals


def _late_values(candidate: Candidate) -> dict[str, set[str]]:
    """It takes every row to know that a column holds nothing but true and false."""
    reading, sample = candidate.reading, candidate.sample
    if not isinstance(reading, TableRows) or reading.layout != "table":
        return {}
    unsure = tuple(
        c.name for c in candidate.items if c.name in reading.flags and c.column.dtype != pl.Boolean
    )
    return _other_words(sample, unsure) if unsure else {}


def _other_words(sample: Sample, columns: tuple[str, ...]) -> dict[str, set[str]]:
    """A few of the values besides true and false that each of these columns has anywhere."""
    late: dict[str, set[str]] = {}
    for frame in sample.source.values(TableRows((), columns)):
        for names, cells in end_to_end(frame, columns):
            if not Profile(cells.unique(), sample.options).others:
                continue
            for name in names:
                others = Profile(column_of(frame, name), sample.options).others
                late.setdefault(name, set()).update(islice(sorted(others, reverse=True), EXAMPLES))
    return late
