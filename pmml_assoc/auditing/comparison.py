"""The findings of `verify`: every stored number of a model against its recount."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..counting.model_counts import Counts
from ..finding_codes import auditing as codes
from ..findings import Code, RowFindings
from ..int_sets import Floats
from ..measures import measure
from ..model import AssociationModel
from ..model.attributes import ATTRIBUTES
from ..model.printed_numbers import attribute_precision, column_precision
from ..model.provenance import about_model
from ..precision import identical, same_in_single_precision
from ..reports import Report
from ..validation.numbers.spss_minimum_support import spss_minimum_support
from ..wording import option, plural
from .recounted_measures import RecountedMeasure, recount_measures, within_tolerance
from .summary import what_was_checked
from .thresholds import Threshold, thresholds

_WRONG_MEASURE = {
    "support": codes.WRONG_SUPPORT,
    "confidence": codes.WRONG_CONFIDENCE,
    "lift": codes.WRONG_LIFT,
    "leverage": codes.WRONG_LEVERAGE,
    "affinity": codes.WRONG_AFFINITY,
    "itemset support": codes.WRONG_ITEMSET_SUPPORT,
}


def compare(model: AssociationModel, counts: Counts, tolerance: float | None = None) -> Report:
    """Where the model's numbers disagree with the counts, followed by what was checked."""
    measures = recount_measures(model, counts, tolerance)
    return Report(
        [
            *_wrong_transaction_count(model, counts),
            counts.findings,
            *_wrong_attributes(model, counts, tolerance),
            *(_wrong_measure(recounted, counts) for recounted in measures),
            *_below_thresholds(model, counts),
            *(_coarse_digits(model, measures, counts) if tolerance is None else ()),
            *what_was_checked(model, counts, measures, tolerance),
        ]
    )


def _wrong_transaction_count(model: AssociationModel, counts: Counts) -> Iterator[RowFindings]:
    stored, n = model.number_of_transactions, counts.n
    details = {"attribute": "numberOfTransactions", "stored": stored, "recomputed": n}
    if stored == 0:
        message = f"numberOfTransactions is 0, but the data has {n:,}"
        yield about_model(model, codes.WRONG_ATTRIBUTE, message, **details)
    elif stored not in (None, n):
        message = f"this looks like another data set: the model has {stored:,} transactions, the data {n:,}"
        how_read = counts.tally.description
        hint = f"check the file and how it was read ({how_read}); to refresh the model, use fill"
        yield about_model(model, codes.DIFFERENT_DATA.with_hint(hint), message, **details)


def _wrong_attributes(
    model: AssociationModel, counts: Counts, tolerance: float | None
) -> Iterator[RowFindings]:
    for attribute, exact in counts.attributes.items():
        if attribute == "number_of_transactions":  # which has a check of its own
            continue
        if not _attribute_agrees(model, attribute, exact, tolerance):
            stored, name = getattr(model, attribute), ATTRIBUTES[attribute][0]
            message = f"{name} is {stored:.15g}, but the data gives {exact:.15g}"
            details = {"attribute": name, "stored": stored, "recomputed": exact}
            yield about_model(model, codes.WRONG_ATTRIBUTE, message, **details)


def _attribute_agrees(model: AssociationModel, attribute: str, exact: float, tolerance: float | None) -> bool:
    stored = getattr(model, attribute)
    if stored is None or stored == exact:
        return True
    if isinstance(stored, int):  # a count is never rounded
        return False
    if tolerance is not None:
        return bool(within_tolerance(stored, exact, tolerance))
    return bool(attribute_precision(model, attribute).agrees(stored, exact))


def _wrong_measure(recounted: RecountedMeasure, counts: Counts) -> RowFindings:
    rows, stored, exact = recounted.rows, recounted.stored, recounted.exact

    def message(row: int) -> str:
        truth = "leaves it undefined" if np.isnan(exact[row]) else f"gives {exact[row]:.15g}"
        basis = _describe_counts(_counts_behind(recounted, counts, row))
        return f"{rows.label(row)} has {recounted.name} {stored[row]:.15g}, but the data {truth} ({basis})"

    def details(row: int) -> dict[str, object]:
        return {
            "measure": recounted.name,
            "stored": float(stored[row]),
            "recomputed": None if np.isnan(exact[row]) else float(exact[row]),
            **_counts_behind(recounted, counts, row),
        }

    return _code_for(recounted).each(np.flatnonzero(recounted.wrong), message, rows.place, details)


def _code_for(recounted: RecountedMeasure) -> Code:
    """The code for a wrong measure, with a hint of its own where single precision explains every case."""
    code, wrong = _WRONG_MEASURE[recounted.title], recounted.wrong
    if not same_in_single_precision(recounted.stored[wrong], recounted.exact[wrong]).all():
        return code
    cause = f"they agree to single precision, which {option('tolerance')} can allow"
    return code.with_hint(f"{cause}; {code.advice}")


def _counts_behind(recounted: RecountedMeasure, counts: Counts, row: int) -> dict[str, int]:
    if not recounted.of_rules:
        return {"count": int(counts.itemsets[row]), "n": counts.n}
    return {
        "count": int(counts.both[row]),
        "antecedent_count": int(counts.antecedent[row]),
        "consequent_count": int(counts.consequent[row]),
        "n": counts.n,
    }


def _describe_counts(behind: dict[str, int]) -> str:
    text = f"{behind['count']:,} of {behind['n']:,} transactions"
    if "antecedent_count" in behind:
        text += f"; antecedent {behind['antecedent_count']:,}, consequent {behind['consequent_count']:,}"
    return text


def _below_thresholds(model: AssociationModel, counts: Counts) -> Iterator[RowFindings]:
    drop, keep = option("weak", "drop"), option("weak", "keep")
    hint = f"fill removes them with {drop}, or lowers the threshold with {keep}"
    for threshold in thresholds(model, counts):
        yield _spss_warning(model, counts, threshold) or threshold.findings(hint)


def _spss_warning(model: AssociationModel, counts: Counts, threshold: Threshold) -> RowFindings | None:
    """The warning to give instead, if the model's minimumSupport was only ever meant for antecedents."""
    if threshold.measure != "support" or not threshold.never_met:
        return None
    return spss_minimum_support(
        model,
        weak=int(threshold.below.sum()),
        antecedent_supports=counts.measure("coverage"),
        least=threshold.value - threshold.slack,
    )


def _coarse_digits(
    model: AssociationModel, measures: list[RecountedMeasure], counts: Counts
) -> Iterator[RowFindings]:
    for recounted in measures:
        if coarse := _count_coarse(recounted, counts):
            message = (
                f"{recounted.title} is rounded so much that a miscount of one transaction would not show, "
                f"in {plural(coarse, 'value')}"
            )
            yield about_model(model, codes.COARSE_DIGITS, message, measure=recounted.title)


def _count_coarse(recounted: RecountedMeasure, counts: Counts) -> int:
    """How many values agree only by rounding, and by a rounding that could hide one transaction."""
    stored = recounted.stored
    rounded = ~np.isnan(stored) & ~recounted.wrong & ~identical(stored, recounted.exact)
    if not rounded.any():
        return 0
    last_digit = column_precision(recounted.rows, recounted.name).unit(stored)
    # A last digit that is worth exactly one transaction still shows it, whatever the floating-point noise.
    too_coarse = last_digit > _worth_of_one_transaction(recounted, counts) * (1 + 1e-9)
    return int((rounded & too_coarse).sum())


def _worth_of_one_transaction(recounted: RecountedMeasure, counts: Counts) -> Floats | float:
    """How much each value would grow if one more transaction held the rule or itemset."""
    if not recounted.of_rules:
        return 1 / counts.n
    with_one_more = measure(recounted.name, counts.both + 1, counts.antecedent, counts.consequent, counts.n)
    return with_one_more - recounted.exact
