"""A model's own rules."""

from ..findings import Code

DUPLICATE_RULE_ID = Code("duplicate-rule-id", "error", "rule 2 {tea} -> {milk} has the id of an earlier rule")
UNKNOWN_FIELD = Code("unknown-field", "error", "MiningField names an undefined field, 'itme'")
MISSING_NUMBER = Code(
    "missing-number", "error", "rule 1 {tea} -> {milk} has no support (where no schema says so)"
)
OUT_OF_RANGE = Code(
    "out-of-range", "error", "the model has minimumConfidence -1, which must be between 0 and 1"
)
ANTECEDENT_SUPPORT = Code(
    "antecedent-support",
    "warning",
    "minimumSupport 0.4 is met by every antecedent, as SPSS means it, but not by 12 of 18 rules, as PMML does",
)
ANTECEDENT_SUPPORT = Code(
    "antecedent-support",
    "warning",
    "minimumSupport 0.2 is met by every antecedent, as SPSS means it, but not by 4 of 8 rules, as PMML does",
)
VERIFICATION_REMOVED = Code(
    "verification-removed",
    "warning",
    "removed the ModelVerification, since the rules, fields or outputs behind it changed",
)
