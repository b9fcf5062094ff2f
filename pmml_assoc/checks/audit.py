"""`verify`: does the data bear a model out?"""

from __future__ import annotations

from typing import Any

from ..data.loading import Data
from ..files import Readable
from ..findings import Report, UsageError
from ..model import AssociationModel
from ..pmml.reader import read_document
from ..scoring.comparison import compare
from ..scoring.counts import Counts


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
    if tolerance is not None and not tolerance >= 0:
        raise UsageError(f"tolerance must be 0 or more, not {tolerance}")
    if not isinstance(model, AssociationModel):
        model = read_document(model).pick(name)
    # These are stored numbers too, and wrong whatever the data.
    unreadable = model.origin.findings.only("bad-number", "wrong-count") if model.origin else Report()
    return Report([compare(model, Counts.of(model, data, **reading), tolerance), unreadable], strict=strict)
