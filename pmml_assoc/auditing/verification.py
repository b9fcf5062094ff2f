"""`verify`: does the data bear a model out?"""

from __future__ import annotations

from numbers import Real
from typing import Any

from ..counting.model_counts import Counts
from ..data.loading import Data
from ..errors import UsageError
from ..findings import Report
from ..model import AssociationModel
from ..runtime.files import Readable
from ..validation.validator import doubts, other_models, read_checked
from .comparison import compare


def verify(
    model: AssociationModel | Readable,
    data: Data,
    *,
    tolerance: float | None = None,
    strict: bool = False,
    name: str | None = None,
    **reading: Any,
) -> Report:
    """Recompute every stored number, and report those that disagree along with what was proved.

    A number agrees if it is the exact one rounded as the file rounds or, given an absolute `tolerance`,
    within that. `name` picks among a file's models, and `reading` is as for `read_transactions`.
    """
    document, passed = None, False
    if not isinstance(model, AssociationModel):
        document, passed = read_checked(model)
        model = document.pick(name)
    found = verdict(model, Counts.of(model, data, **reading), tolerance)
    unproved = not found.ok or tolerance is not None
    invalid = doubts(model, document=document, passed=passed, numbers=unproved, strict=strict)
    others = other_models(len(model.origin.models) - 1 if model.origin else 0)
    return Report([found, others, invalid], strict=strict)


def verdict(model: AssociationModel, counts: Counts, tolerance: float | None) -> Report:
    if tolerance is not None and not (isinstance(tolerance, Real) and tolerance >= 0):
        raise UsageError(f"tolerance must be 0 or more, not {tolerance!r}")
    # These are stored numbers too, and wrong whatever the data.
    unreadable = model.file_findings.only("bad-number", "wrong-count")
    return Report([compare(model, counts, tolerance), unreadable])
