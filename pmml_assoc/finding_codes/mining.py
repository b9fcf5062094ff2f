"""Mining."""

from ..findings import Code
from ..wording import option

MINED = Code(
    "mined",
    "note",
    "mined 15 rules from 9,835 transactions of 169 items (baskets)."
    " Looked for rules in at least 99 transactions, with confidence at least 0.5."
    " The rules have something to suggest for 12.1% of a random sample of 1,000 transactions",
    hint="evaluate the model on other transactions, to see whether it does better than the best sellers",
)
NOTHING_MINED = Code(
    "nothing-mined",
    "warning",
    "mined 0 rules from 20 transactions of 8 items (baskets)."
    " Looked for the 10 best rules by leverage, after dropping insignificant and redundant ones",
    hint=lambda: f"set {option('drop', 'none')}, which gives 10 rules",
)
