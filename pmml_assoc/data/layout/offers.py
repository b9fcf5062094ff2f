"""Asking: the plausible readings, each with its options, tried as the caller would get it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ...errors import DataError
from ...finding_codes.data import READING_OFFERED
from ...findings import Finding
from ...reports import Report
from ...wording import EXAMPLES, first_few, option, plural
from ..options import ReadOptions
from .column_names import ID_NAME, ITEM_NAME, shape
from .columns import Profile, Sample
from .layouts import LongRows, PackedBaskets, SpreadBaskets
from .outcome import Outcome
from .patterns import is_padded, is_rectangle, rows_with_repeats, share_of_new_items, share_values
from .ranking import Opener, likeliest, ranked, reopened, samples_of
from .signs import Candidate
from .symptoms import Symptom, symptoms

Keywords = dict[str, Any]
MOST_TRIALS = 40
_FRAMES_SHOWN = 4
"""How much of the data is read for an offer's counts."""
_SEPARATORS = "\t;|,: "


@dataclass(frozen=True)
class Offer:
    keywords: Keywords
    outcome: Outcome

    def finding(self) -> Finding:
        data = self.outcome.last
        counts = f"{plural(len(data), 'transaction')} of {plural(len(data.items), 'item')}"
        extent = "" if self.outcome.is_complete else " in the first part"
        first = next(iter(data))
        message = f"{spelt(self.keywords)} gives {counts}{extent}, starting with {{{first_few(first)}}}"
        return READING_OFFERED.finding(message, options=self.keywords, first_basket=first)


def offers_among(
    wanted: Iterable[Keywords], open_source: Opener, options: ReadOptions
) -> tuple[list[Offer], list[Symptom]]:
    """The first few of these readings that show no symptom and differ, and why others were left out."""
    offers: list[Offer] = []
    refusals: list[Symptom] = []
    queue, tried = list(wanted), list[Keywords]()
    while queue and len(offers) <= EXAMPLES and len(tried) < MOST_TRIALS:
        if (keywords := queue.pop(0)) in tried:
            continue
        tried.append(keywords)
        if (outcome := _tried(open_source, options.with_keywords(keywords))) is None:
            continue
        if found := [symptom for symptom in symptoms(outcome) if symptom.stops(options)]:
            refusals.append(found[0])
            queue.insert(0, {**keywords, **found[0].remedy})
        elif outcome.occurrences and not any(outcome.is_like(offer.outcome) for offer in offers):
            offers.append(Offer(keywords_of(outcome.candidate), outcome))
    return offers, refusals


def _tried(open_source: Opener, options: ReadOptions) -> Outcome | None:
    with suppress(DataError):
        if len(best := likeliest(samples_of(open_source, options))) == 1:
            return Outcome.of_trial(best[0], _FRAMES_SHOWN)
    return None


def alternatives(first: list[Candidate], samples: list[Sample], open_source: Opener) -> list[Keywords]:
    """These, then readings with evidence under any separator, then those with none, then another header's."""
    resplit = [
        each for mark in _marks(samples[0]) for each in _resplit(open_source, samples[0].options, mark)
    ]
    others = [candidate for sample in (*samples, *resplit) for candidate in ranked(sample)]
    with_evidence = [c for c in others if any(c.evidence)]
    plausible = [c for c in others if c.sample in samples and _is_plausible(c)]
    plausible.sort(key=lambda c: (len(c.ids) > 1, _takes_amounts_for_items(c)))
    found = [*first, *with_evidence, *plausible, *_under_other_header(samples[0], open_source)]
    return list(map(keywords_of, _taking_turns(found, first)))


def _takes_amounts_for_items(c: Candidate) -> bool:
    """Numbers under names of their own are more often quantities or categories than a basket's items."""
    is_spread = isinstance(c.reading, SpreadBaskets)
    return is_spread and c.sample.is_named and all(column.is_quantity for column in c.items)


def _taking_turns(found: list[Candidate], first: list[Candidate]) -> list[Candidate]:
    """Each kind of reading gets its turn, so that the many ways to pair columns crowd out no other."""
    turns: Counter[tuple[type, Sample]] = Counter()
    order = {}
    for candidate in dict.fromkeys(found):
        kind = type(candidate.reading), candidate.sample
        order[candidate] = 0 if candidate in first[: EXAMPLES - 1] else turns[kind]
        turns[kind] += 1
    return sorted(order, key=order.__getitem__)


def _is_plausible(c: Candidate) -> bool:
    """Whether a reading with no evidence is worth offering all the same."""
    if isinstance(c.reading, PackedBaskets):
        return _may_be_packed(c)
    if isinstance(c.reading, LongRows):
        return _ids_are_apart(c) and is_rectangle(c.sample) and _may_be_long(c)
    if isinstance(c.reading, SpreadBaskets):
        return _ids_are_apart(c) and _may_be_spread(c)
    if len(c.sample.source.sample) < 2:
        return False
    return is_rectangle(c.sample) or all(column.is_flag for column in c.items[1:])


def _ids_are_apart(c: Candidate) -> bool:
    return all(column.has_digits or not share_values([column, *c.items]) for column in c.ids)


def _may_be_long(c: Candidate) -> bool:
    """The ids are no quantities, the items no row numbers, and an id mostly comes with different items."""
    if c.sample.is_matrix and c.ids[0] is not c.sample.free[0]:
        return False
    if c.items[0].is_unique and c.items[0] is c.sample.free[0] and c.items[0].has_digits:
        return False
    if len(c.ids) == 1 and c.others:
        return share_of_new_items(c.ids[0], c.items[0]) >= 0.5
    return all(column.repeats for column in c.ids)


def _may_be_spread(c: Candidate) -> bool:
    """Even rows that mostly repeat a value are a table's. So are named columns that share none."""
    if is_padded(c.items):
        return True
    repeats = rows_with_repeats(c.items)
    if all(column.is_full for column in c.items) and repeats.sum() > len(repeats) / 2:
        return False
    return not c.sample.is_named or share_values(c.items)


def _may_be_packed(c: Candidate) -> bool:
    """The column is not one of several with items, and if spaces part its cells, some word recurs."""
    if any(share_values([c.items[0], other]) for other in c.others):
        return False
    words = [word for value in c.items[0].values for word in set(value.split())]
    return c.packing != " " or len(set(words)) < len(words)


def _resplit(open_source: Opener, options: ReadOptions, separator: str) -> list[Sample]:
    with suppress(DataError):
        return samples_of(open_source, replace(options, separator=separator))
    return []


def _under_other_header(sample: Sample, open_source: Opener) -> list[Candidate]:
    """The best readings if we were wrong about the top row, unless its names leave no doubt."""
    if len(sample.source.headers) != 1 or sample.options.header != "auto":
        return []
    if sample.is_named and any(map(_is_plainly_named, sample.all.values())):
        return []
    others = reopened(open_source, sample.options, header="none" if sample.is_named else 1)
    return [c for other in others for c in ranked(other) if any(c.evidence) or _is_plausible(c)][:2]


def _is_plainly_named(column: Profile) -> bool:
    is_word_above_numbers = column.has_digits and shape(column.name) == column.name
    return is_word_above_numbers or column.is_called(ID_NAME, ITEM_NAME)


def _marks(sample: Sample) -> list[str]:
    """The other separators that a text file has in its first column."""
    if sample.source.separator is None or sample.options.separator is not None:
        return []
    cells = next(iter(sample.all.values())).cells
    return [mark for mark in _SEPARATORS if cells.str.contains(mark, literal=True).any()]


def keywords_of(candidate: Candidate) -> Keywords:
    """The options that spell a reading out, with those that the caller gave."""
    options, source = candidate.sample.options, candidate.sample.source
    keywords = {**options.keywords, **candidate.reading.options}
    if options.header != "auto" or len(source.headers) > 1:
        keywords["header"] = source.headers[0]
    if options.separator is not None:
        keywords["separator"] = options.separator
    return keywords


def spelt(keywords: Keywords) -> str:
    words = [option(name, value) for name, value in keywords.items()]
    return (" " if words[0].startswith("-") else ", ").join(words)


def question(problem: str, offers: list[Offer], otherwise: str | None = None) -> DataError:
    """`otherwise` is advice for a caller who wants none of the offers. It is printed below them."""
    *first, last = [offer.finding() for offer in offers]
    report = Report([*first, replace(last, hint=otherwise)])
    return DataError(problem, report, [offer.keywords for offer in offers])
