"""Mining and pruning."""

from ..findings import Code

MINED = Code(
    "mined",
    "note",
    "mined 15 rules from 9,835 transactions of 169 items (baskets)."
    " Looked for rules in at least 99 transactions, with confidence at least 0.5",
)
NOTHING_MINED = Code(
    "nothing-mined",
    "warning",
    "mined 0 rules from 20 transactions of 8 items (baskets)."
    " Looked for the 10 best rules by leverage, after dropping insignificant and redundant ones",
    hint="lower the thresholds",
)
PRUNED = Code("pruned", "note", "dropped 3 of 18 rules as not worth keeping")
TOO_LONG_TO_TEST = Code("too-long-to-test", "note", "did not test 1 rule of over 20 items")
