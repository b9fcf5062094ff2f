"""Findings about a model itself, whether or not it came from a file."""

from ..findings import Code

DUPLICATE_RULE_ID = Code(
    "duplicate-rule-id",
    "error",
    "rule 2 {tea} -> {milk} has the id of an earlier rule",
    hint="consumers return rules by id, so give each its own",
)
UNKNOWN_FIELD = Code(
    "unknown-field",
    "error",
    "MiningField names an undefined field, 'itme'",
    hint="add the field, or correct its name",
)
MISSING_NUMBER = Code(
    "missing-number",
    "error",
    "rule 1 {tea} -> {milk} has no support",
    hint="it cannot be made up: give the data, from which fill computes it",
)
OUT_OF_RANGE = Code(
    "out-of-range",
    "error",
    "the model has minimumConfidence -1, which must be between 0 and 1",
    hint="verify compares it with the data",
)
VERIFICATION_REMOVED = Code(
    "verification-removed",
    "warning",
    "removed the ModelVerification, since the rules, fields or outputs behind it changed",
)
