"""Outputs that rank by, or return, a measure that some rules lack."""

from __future__ import annotations

from collections.abc import Iterator

from ..finding_codes.validation import OUTPUT_LACKS_MEASURE
from ..findings import RowFindings
from ..model import AssociationModel
from ..model.provenance import about_model
from ..wording import first_few, plural

_OPTIONAL_MEASURES = ("lift", "leverage", "affinity")


def output_measures(model: AssociationModel) -> Iterator[RowFindings]:
    for measure in _OPTIONAL_MEASURES:
        names = [output.name for output in model.outputs if measure in (output.rank_basis, output.feature)]
        lacking = model.rules.table[measure].null_count()
        if names and lacking:
            message = (
                f"the output {first_few(names)} needs {measure}, "
                f"which is absent from {plural(lacking, 'rule')}"
            )
            yield about_model(model, OUTPUT_LACKS_MEASURE, message)
