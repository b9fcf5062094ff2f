"""The notes that end every verdict of `verify`: what was counted, and which numbers were checked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..counting.model_counts import Counts
from ..counting.recounted_measures import RecountedMeasure
from ..finding_codes.auditing import NOTHING_CHECKED
from ..finding_codes.validation import CHECKED
from ..findings import Finding
from ..model import AssociationModel
from ..model.attributes import ATTRIBUTES
from ..wording import listed, option, plural


def what_was_checked(
    model: AssociationModel,
    counts: Counts,
    measures: list[RecountedMeasure],
    tolerance: float | None,
    *,
    complete: bool,
) -> Iterator[Finding]:
    if not any(measure.stored_count for measure in measures):
        yield NOTHING_CHECKED.finding("the model stores no measure to check")
    yield counts.summary

    stated, unstated = _attributes(model, counts)
    checked = {measure.title: measure.stored_count for measure in measures}
    absent = {measure.title: len(measure.rows) - measure.stored_count for measure in measures}
    printing = _printing(measures) if tolerance is None else {}
    message = _message(measures, stated, unstated, _allowance(printing, tolerance))
    if not complete:
        message += f". Completeness was not checked; {option('complete', True)} does that"
    yield CHECKED.with_hint(None).finding(
        message,
        complete=complete,
        checked=checked | dict.fromkeys(stated, 1),
        absent=absent | dict.fromkeys(unstated, 1),
        printing=printing,
    )


def _attributes(model: AssociationModel, counts: Counts) -> tuple[list[str], list[str]]:
    """PMML's names for the attributes that describe the data: those that the model states, and the rest."""
    stated: list[str] = []
    unstated: list[str] = []
    for attribute in counts.attributes:
        names = stated if _is_stated(model, attribute) else unstated
        names.append(ATTRIBUTES[attribute][0])
    return stated, unstated


def _is_stated(model: AssociationModel, attribute: str) -> bool:
    if getattr(model, attribute) is not None:
        return True
    if attribute != "number_of_data_items":
        return False
    # numberOfItems may count the Item elements instead. Then only a file can have left it out.
    printed = model.origin.attributes if model.origin else {}
    return not printed or "numberOfItems" in printed


def _message(
    measures: list[RecountedMeasure], stated: list[str], unstated: list[str], allowance: list[str]
) -> str:
    checked = _checked_measures(measures)
    if stated:
        checked.append(f"the model's {listed(stated, 'and')}")
    sentences = [f"checked {'; '.join(checked) or 'nothing'}", *allowance]
    not_stored = [measure.title for measure in measures if measure.rows and not measure.stored_count]
    if not_stored or unstated:
        sentences.append(f"The model stores no {listed(not_stored + unstated, 'or')}")
    return ". ".join(sentences)


def _printing(measures: list[RecountedMeasure]) -> dict[str, str]:
    """How each measure was printed, as far as any of its values agree."""
    return {each.title: each.printing for each in measures if each.stored_count > each.wrong.sum()}


def _allowance(printing: dict[str, str], tolerance: float | None) -> list[str]:
    """A sentence on how near a number had to be, if there were any."""
    if tolerance is not None:
        return [f"A difference of up to {tolerance:g} was allowed"]
    titles_by_way = defaultdict(list)
    for title, way in printing.items():
        titles_by_way[way].append(title)
    if len(titles_by_way) == 1:
        return [f"The numbers that agree are {way}" for way in titles_by_way]
    phrases = [
        f"{listed(titles, 'and')} {'is' if len(titles) == 1 else 'are'} {way}"
        for way, titles in titles_by_way.items()
    ]
    return [f"Of the numbers that agree, {'; '.join(phrases)}"] if phrases else []


def _checked_measures(measures: list[RecountedMeasure]) -> list[str]:
    """Phrases such as "support and confidence on all 4 rules" and "lift on 3 of 4 rules"."""
    names_by_extent = defaultdict(list)
    for measure in measures:
        if measure.stored_count:
            names_by_extent[_extent(measure)].append(measure.name)
    return [f"{listed(names, 'and')} on {extent}" for extent, names in names_by_extent.items()]


def _extent(measure: RecountedMeasure) -> str:
    total = len(measure.rows)
    rows = plural(total, "rule" if measure.of_rules else "itemset")
    if measure.stored_count < total:
        return f"{measure.stored_count:,} of {rows}"
    return rows if total == 1 else f"all {rows}"
