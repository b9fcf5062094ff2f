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
COMPLETENESS = Code(
    "completeness",
    "note",
    "the model has all 13 rules that the data gives at minimumSupport 0.15 and minimumConfidence 0.6. "
    "Assumed: at most 3 items in a rule; at most 1 item on the right; no empty left sides",
)
