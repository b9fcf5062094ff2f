"""`convert`: a model written again, in another version or form, with what has one right answer mended."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..checks.numbers import number_findings
from ..data.loading import Data
from ..files import Readable
from ..findings import Finding
from ..model import AssociationModel
from ..pmml.reader import read_document
from ..scoring.filling import fill, with_output


def converted(
    source: Readable, data: Data | None = None, *, name: str | None = None, **reading: Any
) -> AssociationModel:
    """The model to write. Without a name or data, its document's other models are mended along with it."""
    document = read_document(source)
    if data is not None:
        return fill(document.pick(name), data, **reading)
    model = _mended(document.first(name))
    if name is None and model.origin:
        model = replace(model, origin=replace(model.origin, models=tuple(map(_mended, model.origin.models))))
    return model


def _mended(model: AssociationModel) -> AssociationModel:
    """Only data can say which of two contradicting numbers is wrong, so both stay, with a warning."""
    kept = []
    for group in number_findings(model).groups(examples=1):
        first, others = group.examples[0], group.count - 1
        message = first.message + (f" (and {others:,} more like it)" if others else "")
        hint = "validate lists them all, and fill recomputes them from the data"
        kept.append(Finding("warning", "contradiction-kept", message, first.file, first.line, hint))
    return with_output(replace(model, changes=(*model.changes, *kept)))
