"""`verify`: does the data bear a model out?"""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Real
from typing import Unpack

from ..counting.model_counts import Counts
from ..data.loading import Data, as_transactions
from ..data.options import ReadingOptions
from ..errors import UsageError
from ..finding_codes.reading import BAD_NUMBER, WRONG_COUNT
from ..model import AssociationModel
from ..pmml.schema.check import read_checked
from ..reports import Report, codes_to_ignore
from ..runtime.files import Readable
from ..validation.validator import nested_models, other_models
from ..validation.would_fail import would_fail_warning
from ..wording import option
from .comparison import compare


def verify(
    model: AssociationModel | Readable,
    data: Data,
    *,
    complete: bool = False,
    tolerance: float | None = None,
    strict: bool = False,
    ignore: str | Iterable[str] = (),
    name: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> Report:
    """Recompute every number that the model stores. Report those that disagree, and what was checked.

    A stored number agrees if it is the exact one, printed as its file prints, and within 5% of it.

    Args:
        model: A model, or its file.
        data: The transactions that the model was made from.
        complete: Also mine the data at the model's thresholds, and report the rules that the model lacks.
        tolerance: Let a number agree if it is no further than this from the exact one, whatever its digits.
        strict: Fail on warnings too.
        ignore: Finding codes to leave out. The verdict counts them.
        name: Picks one of a file's models.
        **reading: How to read the data, as in `read_transactions`.

    >>> verify("fixtures/vendor.pmml", "fixtures/sales.csv").only("error").codes
    {'wrong-lift'}
    """
    ignore = codes_to_ignore(ignore)
    document, passed_schema = None, False
    if not isinstance(model, AssociationModel):
        document, passed_schema = read_checked(model)
        model = document.pick(name)
    if complete:  # mining needs all the data in memory
        from .completeness import check_completeness

        transactions = as_transactions(data, model, **reading)
        counts = Counts.of(model, transactions)
        completeness = check_completeness(model, transactions, counts)
    else:
        counts, completeness = Counts.of(model, data, **reading), Report()
    against_data = verify_counts(model, counts, tolerance, complete=complete)
    numbers_proved = against_data.ok and tolerance is None
    validity = would_fail_warning(
        model,
        document=document,
        passed_schema=passed_schema,
        check_numbers=not numbers_proved,
        strict=strict,
        ignore=ignore,
    )
    for code in against_data.codes:  # what both checks find is counted once
        del validity.ignored[code]
    unchecked_models = len(model.origin.models) - 1 if model.origin else 0
    parts = [against_data, other_models(unchecked_models), nested_models(model), validity, completeness]
    return Report(parts, strict=strict, ignore=ignore).worst_first()


def verify_counts(
    model: AssociationModel, counts: Counts, tolerance: float | None, *, complete: bool = False
) -> Report:
    """The part of `verify` that is about the stored numbers, for data that has been counted already.

    `complete` says that the caller checks completeness too, which the closing note then does not deny.
    """
    if tolerance is not None and not (isinstance(tolerance, Real) and tolerance >= 0):
        raise UsageError(f"{option('tolerance')} must be 0 or more, not {tolerance!r}")
    # These are about stored numbers too, which are wrong whatever the data.
    wrong_in_file = model.file_findings.only(BAD_NUMBER.name, WRONG_COUNT.name)
    return Report([compare(model, counts, tolerance, complete=complete), wrong_in_file])
