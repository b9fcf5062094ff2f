"""Is any rule missing? The data is mined at the model's own thresholds, and the results are compared."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..counting.model_counts import Counts
from ..data.coded_transactions import CodedTransactions
from ..data.matching import Match, match
from ..errors import ModelError, UsageError
from ..finding_codes.completeness import COMPLETENESS, MISSING_ITEMSET, MISSING_RULE
from ..findings import Finding, RowFindings
from ..int_sets import Ints, IntSets
from ..mining.miner import mine
from ..mining.settings import LIMIT
from ..model import AssociationModel, AssociationRule
from ..model.mining_record import cut_down_by
from ..reports import Report
from ..wording import plural
from .completeness_scope import Scope, possible_scopes


@dataclass(frozen=True)
class Remined:
    """What one search finds in the data, beside the model's rows."""

    scope: Scope
    mined: AssociationModel
    expected: int
    """How many of its rows the model should have."""
    missing: Ints
    """Those that the model lacks, the strongest first."""
    surplus: int
    """How many of the model's rows the search does not find."""

    @property
    def noun(self) -> str:
        return "itemset" if self.scope.keywords["itemsets"] else "rule"


def check_completeness(model: AssociationModel, data: CodedTransactions, counts: Counts) -> Report:
    """An error for each rule or itemset that the model should have and lacks, and a note of what was assumed.

    Where several searches could have given the model, it is judged by the one that it is closest to.
    """
    matched = match(data, model)
    fitting: list[Remined] = []
    refusals: list[UsageError] = []
    for scope in possible_scopes(model, counts, matched):
        try:
            search = _remine(model, matched, scope)
        except UsageError as refusal:
            refusals.append(refusal)
            continue
        if not (scope.must_find_all and search.surplus):
            fitting.append(search)
            if not len(search.missing):
                break
    if not fitting:
        raise _refusal(refusals[0]) from refusals[0]
    closest = min(fitting, key=lambda search: len(search.missing))
    return Report([_missing_findings(closest), _summary(model, closest)])


def _refusal(error: UsageError) -> ModelError:
    problem = str(error).partition(";")[0]  # the rest advises other settings, but these are the model's
    return ModelError(f"cannot check completeness at the model's own thresholds: {problem}")


def _remine(model: AssociationModel, matched: Match, scope: Scope) -> Remined:
    limit = max(LIMIT, 2 * len(model.rows))
    mined = mine(matched.data, limit=limit, explain=False, **scope.keywords)
    own, found = _row_keys(model, mined, matched, of_itemsets=bool(scope.keywords["itemsets"]))
    is_expected = np.ones(len(found), bool)
    if scope.min_antecedent_support is not None:
        antecedent_supports = mined.itemsets.numbers("support")[mined.rules.antecedents]
        is_expected = antecedent_supports >= scope.min_antecedent_support
    missing = np.flatnonzero(is_expected & ~np.isin(found, own))
    return Remined(scope, mined, int(is_expected.sum()), missing, int((~np.isin(own, found)).sum()))


def _row_keys(
    model: AssociationModel, mined: AssociationModel, matched: Match, *, of_itemsets: bool
) -> tuple[Ints, Ints]:
    """A number for each row of the two models, which is the same wherever their items are."""
    data_items = matched.data.items.select("value", "category").rows()
    code_of = {item: code for code, item in enumerate(data_items)}
    mined_codes = np.array([code_of[item.value, item.category] for item in mined.items], np.int32)
    own_codes = np.where(matched.codes >= 0, matched.codes, len(data_items))  # one code for all absent items
    sets = IntSets.stack(
        [model.itemsets.members.recode(own_codes), mined.itemsets.members.recode(mined_codes)]
    )
    own, found = np.split(sets.normalised().labels(), [len(model.itemsets)])
    if of_itemsets:
        return own, found
    return (
        own[model.rules.antecedents] * len(sets) + own[model.rules.consequents],
        found[mined.rules.antecedents] * len(sets) + found[mined.rules.consequents],
    )


def _missing_findings(search: Remined) -> RowFindings:
    rows = search.mined.rows

    def message(number: int) -> str:
        row = rows[int(number)]
        if not isinstance(row, AssociationRule):
            return f"the model lacks {row}, which has support {row.support:.4g} in the data"
        measures = f"support {row.support:.4g} and confidence {row.confidence:.4g}"
        return f"the model lacks {row.antecedent} -> {row.consequent}, which has {measures} in the data"

    def details(number: int) -> dict[str, Any]:
        row = rows[int(number)]
        if not isinstance(row, AssociationRule):
            return {"items": [item.value for item in row], "support": row.support}
        return {
            "antecedent": [item.value for item in row.antecedent],
            "consequent": [item.value for item in row.consequent],
            "support": row.support,
            "confidence": row.confidence,
        }

    code = MISSING_ITEMSET if search.noun == "itemset" else MISSING_RULE
    return code.each(search.missing, message, details=details)


def _summary(model: AssociationModel, search: Remined) -> Finding:
    missing, expected = len(search.missing), plural(search.expected, search.noun)
    thresholds = f"minimumSupport {model.minimum_support:.6g}"
    if search.noun == "rule":
        thresholds += f" and minimumConfidence {model.minimum_confidence:.6g}"
    has = f"lacks {missing:,} of the {expected}" if missing else f"is complete: it has the {expected}"
    sentences = [f"the model {has} that the data gives at {thresholds}"]
    if search.scope.assumptions:
        sentences.append(f"Assumed: {'; '.join(search.scope.assumptions)}")
    if missing and (step := cut_down_by(model)):
        sentences.append(f"The model records that {step} cut it down")
    return COMPLETENESS.finding(
        ". ".join(sentences),
        expected=search.expected,
        missing=missing,
        assumed=list(search.scope.assumptions),
    )
