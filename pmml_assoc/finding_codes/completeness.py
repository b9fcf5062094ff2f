"""Completeness."""

from ..findings import Code

_ASK = "ask the producer why it was left out"

MISSING_RULE = Code(
    "missing-rule",
    "error",
    "the model lacks {butter} -> {bread}, which has support 0.35 and confidence 0.875 in the data",
    hint=_ASK,
)
MISSING_ITEMSET = Code(
    "missing-itemset",
    "error",
    "the model lacks {bread, butter}, which has support 0.35 in the data",
    hint=_ASK,
)
LIMITED_SEARCH = Code(
    "limited-search",
    "warning",
    "the model leaves out 121 rules that the data gives. Only limits taken on trust excuse that: "
    "only the best 5 by leverage",
    hint="ask the producer to confirm the limits, since a file cannot prove them",
)
SETTINGS_DO_NOT_FIT = Code(
    "settings-do-not-fit",
    "warning",
    "the mining settings that the model records cannot have given it, so they were set aside",
    hint="check that this is the model's own data, and ask the producer whether the model was changed",
)
COMPLETENESS = Code(
    "completeness",
    "note",
    "the model has the 13 rules that the data gives at minimumSupport 0.15 and minimumConfidence 0.6, "
    "so it is complete. Assumed: at most 1 item on the right; no empty left sides",
)
