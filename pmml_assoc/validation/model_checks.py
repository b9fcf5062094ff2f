"""The checks that need only the model, and not its XML. A new one joins the list in `model_findings`."""

from __future__ import annotations

from ..finding_codes.reading import BAD_NUMBER
from ..model import AssociationModel
from ..model.invariants import broken_references, missing_numbers
from ..reports import Report
from .derived_fields import derived_fields
from .double_escapes import double_escapes
from .item_fields import item_fields
from .numbers.check import number_findings
from .numbers.distinct_itemsets import DistinctItemsets
from .output_measures import output_measures
from .sample_replay import replay_findings
from .structure import structure_errors, structure_warnings


def model_findings(model: AssociationModel) -> Report:
    distinct = DistinctItemsets.of(model)
    return Report(
        [
            *broken_references(model),
            structure_errors(model),
            structure_warnings(distinct),
            *derived_fields(model),
            *item_fields(model),
            *output_measures(model),
            double_escapes(model),
            number_findings(model, distinct),
            replay_findings(model),
        ]
    )


def absent_numbers(model: AssociationModel) -> Report:
    """The required numbers that are missing, for use where no schema says so in its own words.

    A number that the reader could not read has been reported, and is not called missing as well.
    """
    missing = missing_numbers(model)
    unreadable_lines = {finding.line for finding in model.file_findings.only(BAD_NUMBER.name)}
    if not unreadable_lines:
        return missing
    return Report(finding for finding in missing if finding.line not in unreadable_lines)
