"""`convert`: a model written again, in another version or form, with what has one right answer mended."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..data.loading import Data
from ..files import Readable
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
    model = with_output(document.first(name))
    if name is None and model.origin:
        model = replace(
            model, origin=replace(model.origin, models=tuple(map(with_output, model.origin.models)))
        )
    return model
