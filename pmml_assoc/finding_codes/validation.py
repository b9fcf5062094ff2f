"""Structure and numbers."""

from ..findings import Code

DUPLICATE_ITEM = Code("duplicate-item", "error", "items 1 and 7 are both 'milk'")
OVERLAPPING_SIDES = Code("overlapping-sides", "error", "rule 1 {tea, milk} -> {milk} has milk on both sides")
OVER_LENGTH_LIMIT = Code(
    "over-length-limit", "error", "rule 1 {tea, jam} -> {milk} has 3 items, but lengthLimit is 2"
)
DUPLICATE_ITEMSET = Code("duplicate-itemset", "warning", "itemset 7 {tea} has the same items as itemset 2")
DUPLICATE_RULE = Code("duplicate-rule", "warning", "rule 5 {tea} -> {milk} repeats rule 1")
REPEATED_ITEM = Code("repeated-item", "warning", "itemset 2 {tea} lists an item more than once")
EMPTY_CONSEQUENT = Code("empty-consequent", "warning", "rule 1 {tea} -> {} recommends nothing")
UNCLEAR_INPUT = Code(
    "unclear-input", "warning", "the MiningSchema has no group field, and no item names a field of a table"
)
UNMATCHABLE_ITEM = Code(
    "unmatchable-item", "warning", "item 'Area=urban' needs the field 'Area', which is no input of the model"
)
OUTPUT_LACKS_MEASURE = Code(
    "output-lacks-measure", "warning", "the output best needs lift, which is absent from 2 rules"
)
CONFLICTING_SUPPORT = Code(
    "conflicting-support",
    "error",
    "{tea, milk} has support 0.3 by rule 2 (line 21), but 0.2 by rule 1 (line 20)",
)
INCONSISTENT_CONFIDENCE = Code(
    "inconsistent-confidence",
    "error",
    "rule 1 {tea} -> {milk} has confidence 0.6, but support / antecedent's support is 0.8",
)
INCONSISTENT_LIFT = Code(
    "inconsistent-lift",
    "error",
    "rule 1 {tea} -> {milk} has lift 1.8, but confidence / consequent's support is 2",
)
INCONSISTENT_LEVERAGE = Code(
    "inconsistent-leverage",
    "error",
    "rule 1 {tea} -> {milk} has leverage 0.2, but support - antecedent's x consequent's is 0.1",
)
INCONSISTENT_AFFINITY = Code(
    "inconsistent-affinity",
    "error",
    "rule 1 {tea} -> {milk} has affinity 0.9, but support / (antecedent's + consequent's - support) is 0.5",
)
SUPERSET_MORE_FREQUENT = Code(
    "superset-more-frequent",
    "error",
    "{tea, milk} has support 0.3 by itemset 2 (line 16), but its subset {tea} only 0.2 by itemset 1 (line 15)",
)
IMPOSSIBLE_SUPPORTS = Code(
    "impossible-supports",
    "error",
    "rule 1 {tea} -> {milk} has support 0.2, but sides with supports 0.8 and 0.9 must overlap more than that",
)
FRACTIONAL_COUNT = Code(
    "fractional-count",
    "error",
    "{tea} has support 0.255 by itemset 1 (line 14), which lies between 25 and 26 of the 100 transactions",
)
BASKET_SIZE = Code("basket-size", "error", "avgNumberOfItemsPerTA is 42, above maxNumberOfItemsPerTA 5")
BELOW_THRESHOLD = Code(
    "below-threshold", "error", "rule 1 {tea} -> {milk} has confidence 0.5, below minimumConfidence 0.6"
)
PLACEHOLDER_ZERO = Code(
    "placeholder-zero",
    "error",
    "0 is written for numberOfTransactions, every support, every lift, which the other numbers rule out; Spark's exporter, JPMML-SparkML, does this",
)
PERCENTAGE_FOR_PROPORTION = Code(
    "percentage-for-proportion",
    "error",
    "the confidence of 65 rules looks like a percentage (up to 100), but PMML wants a proportion",
)
COUNT_FOR_PROPORTION = Code(
    "count-for-proportion",
    "error",
    "the leverage of 65 rules looks like a count of transactions, as Magnum Opus reports it (up to 30), but PMML wants a proportion",
)
DOUBLE_ESCAPED = Code(
    "double-escaped", "warning", "item `'M&amp;M'` looks escaped twice, as R's pmml package does it"
)
UNWRITABLE = Code(
    "unwritable", "error", "item 'bell\\x07' holds a character that XML cannot hold (for a model in memory)"
)
OTHER_MODELS = Code("other-models", "note", "did not check the file's 1 other association model")
FAILS_VALIDATION = Code(
    "fails-validation",
    "warning",
    "validate would fail, with 58 errors: wrong-namespace, unknown-attribute, missing-attribute (from `verify`)",
)
CHECKED = Code(
    "checked",
    "note",
    "checked 1 association model (12 rules, 12 itemsets, 8 items): the PMML 4.4 schema, references, fields, ranges, thresholds, and whether the numbers agree with each other",
)
BELOW_THRESHOLD = Code(
    "below-threshold",
    "error",
    "rule 3 {coffee} -> {milk} has confidence 0.4 in the data, below minimumConfidence 0.6",
)
CHECKED = Code(
    "checked",
    "note",
    "checked to within their printed digits: support (4), confidence (4), lift (4); absent: leverage (4), affinity (4)",
)
