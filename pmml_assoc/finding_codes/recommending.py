"""Applying a model, and readying it for its consumers."""

from ..findings import Code
from .data import check_the_reading

OUTPUT_CHOSEN = Code("output-chosen", "note", "the Output gives 5 rules by lift (exclusiveRecommendation)")
VERIFICATION_ADDED = Code(
    "verification-added",
    "note",
    "embedded a ModelVerification of 20 baskets, and added rule_ids to the Output for it",
)
OUTPUT_SKIPPED = Code(
    "output-skipped", "warning", "left out 'price': transformedValue is not a feature of a rule"
)
NOTHING_TO_RANK = Code(
    "nothing-to-rank",
    "warning",
    "every rule's lift is 0, so they come in the order of the file",
    "fill computes it from data",
)
NOTHING_RECOMMENDED = Code("nothing-recommended", "note", "3 of 20 transactions got nothing")
UNKNOWN_ITEM = Code("unknown-item", "note", "the model has no item 'soap'")
NO_KNOWN_ITEM = Code(
    "no-known-item", "warning", "none of the model's items is in the data", check_the_reading
)
