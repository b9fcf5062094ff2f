"""Mining and pruning."""

from ..findings import Code

MINED = Code(
    "mined",
    "note",
    "mined 15 rules from 9,835 transactions of 169 items (baskets): in at least 99 transactions, with confidence at least 0.5",
)
NOTHING_MINED = Code(
    "nothing-mined",
    "warning",
    "mined 0 rules from 20 transactions of 8 items (baskets): the top 10 by leverage, none insignificant or redundant or unproductive",
)
PRUNED = Code("pruned", "note", "dropped 3 rules of 18 as not worth keeping")
TOO_LONG_TO_TEST = Code("too-long-to-test", "note", "did not test 1 rule of over 20 items")
