"""`verify`: does the data bear a model out?"""

from __future__ import annotations

from numbers import Real
from typing import Any

from ..counting.model_counts import Counts
from ..data.loading import Data
from ..errors import UsageError
from ..finding_codes.reading import BAD_NUMBER, WRONG_COUNT
from ..model import AssociationModel
from ..pmml.schema.check import read_checked
from ..reports import Report
from ..runtime.files import Readable
from ..validation.validator import other_models
from ..validation.would_fail import would_fail_warning
from ..wording import option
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
    """Recompute every number that the model stores. Report those that disagree, and what was checked.

    A stored number agrees if it is the exact one, rounded as its file rounds. Given a `tolerance`, it agrees
    if it is no further than that from the exact one. `strict` makes warnings fail too, and `name` picks one
    of a file's models. Any other keywords say how to read the data, as in `read_transactions`.
    """
    document, passed_schema = None, False
    if not isinstance(model, AssociationModel):
        document, passed_schema = read_checked(model)
        model = document.pick(name)
    against_data = verify_counts(model, Counts.of(model, data, **reading), tolerance)
    numbers_proved = against_data.ok and tolerance is None
    validity = would_fail_warning(
        model, document=document, passed_schema=passed_schema, check_numbers=not numbers_proved, strict=strict
    )
    unchecked_models = len(model.origin.models) - 1 if model.origin else 0
    return Report([against_data, other_models(unchecked_models), validity], strict=strict)


def verify_counts(model: AssociationModel, counts: Counts, tolerance: float | None) -> Report:
    """The part of `verify` that is about the stored numbers, for data that has been counted already."""
    if tolerance is not None and not (isinstance(tolerance, Real) and tolerance >= 0):
        raise UsageError(f"{option('tolerance')} must be 0 or more, not {tolerance!r}")
    # These are about stored numbers too, which are wrong whatever the data.
    wrong_in_file = model.file_findings.only(BAD_NUMBER.name, WRONG_COUNT.name)
    return Report([compare(model, counts, tolerance), wrong_in_file])
