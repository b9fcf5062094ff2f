"""What JPMML, PMML4S and arules make of a file, and what replaying its ModelVerification shows."""

from ..findings import Code

_REWRITE = "convert rewrites the file in a form that it reads"

# JPMML
JPMML_DOCUMENT = Code(
    "jpmml-document",
    "error",
    "JPMML refuses the namespace https://www.dmg.org/PMML-4_4",
    hint=_REWRITE,
)
JPMML_FEATURE = Code(
    "jpmml-feature",
    "error",
    "JPMML fails on the feature affinity of 'out'",
    hint='write feature="ruleValue" with a ruleFeature',
)
JPMML_FIELDS = Code(
    "jpmml-fields",
    "error",
    "JPMML cannot score a model with no MiningSchema",
    hint="convert adds one",
)
JPMML_VALUE = Code(
    "jpmml-value",
    "warning",
    "in 'age_band', JPMML fails where 'age' is missing",
    hint="give the Apply a mapMissingTo, or the MiningField a missingValueReplacement",
)
JPMML_ITEM = Code(
    "jpmml-item",
    "error",
    "JPMML fails on item 'a', which names no field in a model with no group field",
    hint='give the transaction\'s field usageType="group"',
)
JPMML_MISSING_MEASURE = Code(
    "jpmml-missing-measure",
    "error",
    "'out' ranks by lift, missing on 1 rule: JPMML fails",
    hint="fill computes it",
)
JPMML_MULTI_VALUED = Code(
    "jpmml-multi-valued",
    "error",
    "JPMML gives one value for 'out', whose isMultiValued is not spelt \"1\"",
    hint='write isMultiValued="1"',
)
JPMML_NEW_ITEM = Code(
    "jpmml-new-item",
    "warning",
    "JPMML fails on a basket with a product that is not among the Values of 'item'",
    hint='set invalidValueTreatment="asIs"',
)
JPMML_NO_OUTPUT = Code(
    "jpmml-no-output",
    "error",
    "JPMML refuses a model with no Output",
    hint="convert adds one",
)
JPMML_NOT_SCORABLE = Code(
    "jpmml-not-scorable",
    "error",
    'JPMML refuses a model with isScorable="false"',
    hint="ask its producer",
)
JPMML_VERIFICATION = Code(
    "jpmml-verification",
    "warning",
    "JPMML's verify() fails on 'out' even where the records are right",
    hint="verify rule ids instead, which JPMML compares correctly",
)

# PMML4S
PMML4S_DOCUMENT = Code(
    "pmml4s-document",
    "error",
    "PMML4S refuses white space before the XML declaration",
    hint=_REWRITE,
)
PMML4S_EMPTY_SIDE = Code(
    "pmml4s-empty-side",
    "warning",
    "PMML4S fails on 'out' when it picks a rule with an empty side",
    hint="ask for entityId instead",
)
PMML4S_FEATURE = Code(
    "pmml4s-feature",
    "error",
    "PMML4S fails on 'out': it does not implement the ruleValue feature",
    hint="use entityId, or a direct feature from PMML 4.2",
)
PMML4S_FIELDS = Code(
    "pmml4s-fields",
    "error",
    "PMML4S cannot score a model with no MiningSchema",
    hint="convert adds one",
)
PMML4S_VALUE = Code(
    "pmml4s-value",
    "warning",
    "in 'age_band', PMML4S ignores the defaultValue",
    hint="add bins, so that they hold every number",
)
PMML4S_ITEM = Code(
    "pmml4s-item",
    "error",
    "PMML4S never matches item 'a'",
    hint="it matches plain products, a table of categories, or a table of booleans alone",
)
PMML4S_MISSING_MEASURE = Code(
    "pmml4s-missing-measure",
    "error",
    "'out' ranks by lift, missing on 1 rule: PMML4S fails, or ranks by confidence instead",
    hint="fill computes it",
)
PMML4S_MULTI_VALUED = Code(
    "pmml4s-multi-valued",
    "error",
    "PMML4S gives at most one value for 'out': it ignores isMultiValued",
    hint="use a field for each rank",
)
PMML4S_NEW_ITEM = Code(
    "pmml4s-new-item",
    "warning",
    "PMML4S may return nulls for a basket with a product that is not among the Values of 'item'",
    hint='set invalidValueTreatment="asIs"',
)
PMML4S_NO_OUTPUT = Code(
    "pmml4s-no-output",
    "error",
    "PMML4S returns nothing for a model with no Output",
    hint="convert adds one",
)
PMML4S_RANKING = Code(
    "pmml4s-ranking",
    "error",
    "PMML4S ranks backwards: for descending lift it returns the last rule first",
    hint="for PMML4S alone, give the Output the opposite of the rankOrder that you want",
)


# arules
ARULES_ATTRIBUTE_ORDER = Code(
    "arules-attribute-order",
    "error",
    "arules takes attributes by position and mixes them up: this AssociationRule has consequent "
    "antecedent support confidence lift but the first has antecedent consequent support confidence lift",
    hint=_REWRITE,
)
ARULES_DOCUMENT = Code(
    "arules-document",
    "error",
    "arules refuses white space before the XML declaration",
    hint=_REWRITE,
)
ARULES_ITEM = Code(
    "arules-item",
    "error",
    "arules fails on item 'x', since it tells items apart by value alone",
    hint="use field=category as the value",
)
ARULES_ITEMSET_CONTENT = Code(
    "arules-itemset-content",
    "error",
    "arules fails on an Itemset that holds an Extension or a comment",
    hint="move it out of the Itemset",
)
ARULES_MODEL = Code(
    "arules-model",
    "error",
    "arules reads only the first association model",
    hint="give it a file of its own",
)
ARULES_ONE_RULE = Code(
    "arules-one-rule",
    "error",
    "arules fails on a model of exactly one rule",
    hint="add a second rule",
)
ARULES_RULE_ID = Code(
    "arules-rule-id",
    "warning",
    "arules reads the rule id 'r1' as NA",
    hint="number the rules",
)
ARULES_UNEVEN_ATTRIBUTES = Code(
    "arules-uneven-attributes",
    "error",
    "arules fails where siblings differ: this AssociationRule has antecedent consequent support "
    "confidence but the first has antecedent consequent support confidence lift",
    hint="give all the same attributes",
)

# ModelVerification
VERIFICATION_MISMATCH = Code(
    "verification-mismatch",
    "error",
    "rule_ids should be 3, 4 by this record, but the model gives 3, 5",
    hint="the rules or the Output have changed since the records were made; convert can embed new ones",
)
VERIFICATION_SKIPPED = Code(
    "verification-skipped",
    "warning",
    "cannot replay the ModelVerification: it holds no expected output",
)
VERIFICATION_REPLAYED = Code(
    "verification-replayed",
    "note",
    "replayed 20 records: 20 of 20 outputs agree",
)
