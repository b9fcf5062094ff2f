"""Showing and pruning."""

from ..findings import Code

PRUNED = Code("pruned", "note", "dropped 3 of 18 rules as not worth keeping")
TOO_LONG_TO_TEST = Code("too-long-to-test", "note", "did not test 1 rule of over 20 items")
STORED_APART = Code(
    "stored-apart",
    "warning",
    "the model's numbers are not those of this data. "
    "The stored_ columns are the model's, and all others are the data's",
    hint="verify lists the numbers that differ, and evaluate judges a model on new data",
)
COLUMNS_HIDDEN = Code("columns-hidden", "note", "the terminal is too narrow for affinity and coverage")
