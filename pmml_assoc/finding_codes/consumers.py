"""Consumers."""

from ..findings import Code

JPMML_DOCUMENT = Code("jpmml-document", "error", "JPMML refuses the namespace https://www.dmg.org/PMML-4_4")
JPMML_FEATURE = Code("jpmml-feature", "error", "JPMML fails on the feature affinity of 'out'")
JPMML_FIELDS = Code("jpmml-fields", "error", "JPMML cannot score a model with no MiningSchema")
JPMML_ITEM = Code(
    "jpmml-item", "error", "JPMML fails on item 'a', which names no field in a model with no group field"
)
JPMML_MISSING_MEASURE = Code(
    "jpmml-missing-measure", "error", "'out' ranks by lift, missing on 1 rule: JPMML fails"
)
JPMML_MULTI_VALUED = Code(
    "jpmml-multi-valued", "error", "JPMML gives one value for 'out', whose isMultiValued is not spelt \"1\""
)
JPMML_NEW_ITEM = Code(
    "jpmml-new-item",
    "warning",
    "JPMML fails on a basket with a product that is not among the Values of 'item'",
)
JPMML_NO_OUTPUT = Code("jpmml-no-output", "error", "JPMML refuses a model with no Output")
JPMML_NOT_SCORABLE = Code("jpmml-not-scorable", "error", 'JPMML refuses a model with isScorable="false"')
JPMML_VERIFICATION = Code(
    "jpmml-verification", "warning", "JPMML's verify() fails on 'out' even where the records are right"
)
PMML4S_DOCUMENT = Code("pmml4s-document", "error", "PMML4S refuses white space before the XML declaration")
PMML4S_EMPTY_SIDE = Code(
    "pmml4s-empty-side", "warning", "PMML4S fails on 'out' when it picks a rule with an empty side"
)
PMML4S_FEATURE = Code(
    "pmml4s-feature", "error", "PMML4S fails on 'out': it does not implement the ruleValue feature"
)
PMML4S_FIELDS = Code("pmml4s-fields", "error", "PMML4S cannot score a model with no MiningSchema")
PMML4S_ITEM = Code("pmml4s-item", "error", "PMML4S never matches item 'a'")
PMML4S_MISSING_MEASURE = Code(
    "pmml4s-missing-measure",
    "error",
    "'out' ranks by lift, missing on 1 rule: PMML4S fails, or ranks by confidence instead",
)
PMML4S_MULTI_VALUED = Code(
    "pmml4s-multi-valued", "error", "PMML4S gives at most one value for 'out': it ignores isMultiValued"
)
PMML4S_NEW_ITEM = Code(
    "pmml4s-new-item",
    "warning",
    "PMML4S may return nulls for a basket with a product that is not among the Values of 'item'",
)
PMML4S_NO_OUTPUT = Code("pmml4s-no-output", "error", "PMML4S returns nothing for a model with no Output")
PMML4S_RANKING = Code(
    "pmml4s-ranking", "error", "PMML4S ranks backwards: for descending lift it returns the last rule first"
)
ARULES_ATTRIBUTE_ORDER = Code(
    "arules-attribute-order",
    "error",
    "arules takes attributes by position and mixes them up: this AssociationRule has consequent antecedent support confidence lift but the first has antecedent consequent support confidence lift",
)
ARULES_DOCUMENT = Code("arules-document", "error", "arules refuses white space before the XML declaration")
ARULES_ITEM = Code(
    "arules-item", "error", "arules fails on item 'x', since it tells items apart by value alone"
)
ARULES_ITEMSET_CONTENT = Code(
    "arules-itemset-content", "error", "arules fails on an Itemset that holds an Extension or a comment"
)
ARULES_MODEL = Code("arules-model", "error", "arules reads only the first association model")
ARULES_ONE_RULE = Code("arules-one-rule", "error", "arules fails on a model of exactly one rule")
ARULES_RULE_ID = Code("arules-rule-id", "warning", "arules reads the rule id 'r1' as NA")
ARULES_UNEVEN_ATTRIBUTES = Code(
    "arules-uneven-attributes",
    "error",
    "arules fails where siblings differ: this AssociationRule has antecedent consequent support confidence but the first has antecedent consequent support confidence lift",
)
VERIFICATION_MISMATCH = Code(
    "verification-mismatch", "error", "rule_ids should be 3, 4 by this record, but the model gives 3, 5"
)
VERIFICATION_SKIPPED = Code(
    "verification-skipped", "warning", "cannot replay the ModelVerification: it holds no expected output"
)
VERIFICATION_REPLAYED = Code("verification-replayed", "note", "replayed 20 records: 20 of 20 outputs agree")
VERIFICATION_ADDED = Code(
    "verification-added",
    "note",
    "embedded a ModelVerification of 20 baskets, and added rule_ids to the Output for it",
)
OUTPUT_CHOSEN = Code("output-chosen", "note", "the Output gives 5 rules by lift (exclusiveRecommendation)")
OUTPUT_NARROWED = Code(
    "output-narrowed", "note", "the Output gives rule ids alone: in PMML 4.1, more would make PMML4S fail"
)
OUTPUT_SKIPPED = Code("output-skipped", "warning", "left out 'price': transformedValue is not of a rule")
NOTHING_TO_RANK = Code(
    "nothing-to-rank", "warning", "every rule's lift is 0, so they come in the order of the file"
)
UNKNOWN_ITEM = Code("unknown-item", "note", "the model has no item 'soap'")
NO_KNOWN_ITEM = Code("no-known-item", "warning", "none of the model's items is in the data")
