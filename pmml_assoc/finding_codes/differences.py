"""Differences."""

from ..findings import Code

ATTRIBUTE_CHANGED = Code("attribute-changed", "error", "numberOfTransactions changed from 7 to 8")
FIELD_REMOVED = Code("field-removed", "error", "removed field 'till'")
FIELD_ADDED = Code("field-added", "error", "added field 'till'")
FIELD_CHANGED = Code("field-changed", "error", "field 'item': values gained 'jam'; lost 'tea'")
OUTPUT_REMOVED = Code("output-removed", "error", "removed output 'consequent_3'")
OUTPUT_ADDED = Code("output-added", "error", "added output 'consequent_4'")
OUTPUT_CHANGED = Code(
    "output-changed", "error", "output 'best': rank basis changed from 'confidence' to 'lift'"
)
ITEM_REMOVED = Code("item-removed", "error", "removed item 'tea'")
ITEM_ADDED = Code("item-added", "error", "added item 'jam'")
ITEM_CHANGED = Code("item-changed", "error", "item 'tea': weight changed from 2.5 to 2.75")
ITEMSET_REMOVED = Code("itemset-removed", "error", "removed itemset 6 {tea, eggs}")
ITEMSET_ADDED = Code("itemset-added", "error", "added itemset 7 {jam, bread}")
ITEMSET_SUPPORT_CHANGED = Code(
    "itemset-support-changed", "error", "itemset 1 {milk}: support changed from 0.5 to 0.625"
)
RULE_REMOVED = Code("rule-removed", "error", "removed rule 4 {tea} -> {milk}")
RULE_ADDED = Code("rule-added", "error", "added rule 5 {jam} -> {bread}")
SUPPORT_CHANGED = Code(
    "support-changed", "error", "rule 2 {bread} -> {milk}: support changed from 0.375 to 0.5"
)
CONFIDENCE_CHANGED = Code(
    "confidence-changed", "error", "rule 2 {bread} -> {milk}: confidence changed from 0.6 to 0.8"
)
LIFT_CHANGED = Code("lift-changed", "error", "rule 2 {bread} -> {milk}: lift changed from 1.2 to 1.28")
LEVERAGE_CHANGED = Code(
    "leverage-changed", "error", "rule 2 {bread} -> {milk}: leverage changed from none to 0.0625"
)
AFFINITY_CHANGED = Code(
    "affinity-changed", "error", "rule 2 {bread} -> {milk}: affinity changed from 0.5 to none"
)
TIE_ORDER_CHANGED = Code(
    "tie-order-changed",
    "error",
    "rule 1 {tea} -> {milk} now comes before rule 4 {milk} -> {bread}, with which it ties at confidence 0.75",
    "rules that tie are recommended in the order of the file",
)
