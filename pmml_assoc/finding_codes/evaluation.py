"""A model on new data."""

from ..findings import Code

TOO_FEW_HOLD = Code("too-few-hold", "error", "120 of 200 rules hold (60%), and at least 80% must")
HIT_RATE_TOO_LOW = Code("hit-rate-too-low", "error", "the hit rate is 2.1%, and must be at least 25%")
BELOW_BASELINE = Code(
    "below-baseline",
    "warning",
    "listing the best sellers finds more hidden items than the rules do",
    "if few trials are served, mine with a lower minimum support and confidence",
)
NOT_NEW_DATA = Code(
    "not-new-data",
    "warning",
    "this looks like the data that the model was mined from, so the results are too good",
    "evaluate the model on transactions that it has not seen",
)
THRESHOLD_NOT_APPLIED = Code(
    "threshold-not-applied",
    "note",
    "the model's own numbers break its minimumSupport 0.18, so the least of them, 0.14, decides what holds",
)
NO_TRIALS = Code("no-trials", "note", "there is no hit rate, since the model has itemsets but no rules")
