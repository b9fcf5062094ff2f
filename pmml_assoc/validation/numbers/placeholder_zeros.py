"""Some producers write 0 for a number that they do not know."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...finding_codes.validation import PLACEHOLDER_ZERO
from ...findings import RowFindings
from ...model import AssociationModel
from ...model.provenance import about_model
from ...reports import Report


def without_placeholder_zeros(model: AssociationModel) -> tuple[AssociationModel, Report]:
    """The model with those supports and lifts left out, and the findings about all such zeros."""
    rules = model.rules
    occurs = rules.numbers("confidence") > 0
    zero_columns = [name for name in ("support", "lift") if occurs.any() and (rules.numbers(name) == 0).all()]
    findings = _model_wide_zeros(model, zero_columns)
    mended_columns = dict.fromkeys(zero_columns, np.full(len(rules), np.nan))

    zero_support = occurs & (rules.numbers("support") == 0)
    if "support" not in zero_columns and zero_support.any():
        says = "has support 0, but a confidence above 0"
        findings.append(PLACEHOLDER_ZERO.on(rules, where=zero_support, says=says))
        mended_columns["support"] = np.where(zero_support, np.nan, rules.numbers("support"))

    if mended_columns:
        mended_rules = replace(rules.with_columns(**mended_columns), printed=rules.printed)
        model = replace(model, rules=mended_rules, verification=None)
    return model, Report(findings)


def _model_wide_zeros(model: AssociationModel, zero_columns: list[str]) -> list[RowFindings]:
    zeros = [f"every {name}" for name in zero_columns]
    if model.number_of_transactions == 0 and _shows_a_transaction(model):
        zeros.insert(0, "numberOfTransactions")
    if not zeros:
        return []
    message = f"0 is written for {', '.join(zeros)}, which the other numbers rule out"
    if "support" in zero_columns:
        message += "; Spark's exporter, JPMML-SparkML, does this"
    return [about_model(model, PLACEHOLDER_ZERO, message)]


def _shows_a_transaction(model: AssociationModel) -> bool:
    return bool(
        (model.rules.numbers("confidence") > 0).any() or (model.itemsets.numbers("support") > 0).any()
    )
