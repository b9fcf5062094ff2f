"""Changes made in writing, and faulty declarations of fields and models."""

from ..findings import Code

DUPLICATE_FIELD = Code(
    "duplicate-field",
    "error",
    "OutputField 'item' has the name of an earlier field",
    "give each field a name of its own",
)
WRONG_FUNCTION = Code(
    "wrong-function",
    "error",
    "functionName is 'regression' in an AssociationModel",
    'write functionName="associationRules"',
)
ATTRIBUTE_ADDED = Code("attribute-added", "note", "set maxNumberOfItemsPerTA to 4")
ATTRIBUTE_UPDATED = Code("attribute-updated", "note", "changed numberOfTransactions from 0 to 939")
FIELDS_ADDED = Code("fields-added", "note", "added transaction, item to the DataDictionary")
VERSION_CHANGED = Code("version-changed", "note", "changed PMML 3.0 to 4.4")
ELEMENT_ADDED = Code("element-added", "note", "added an empty Header")
VALUE_RESPELT = Code(
    "value-respelt",
    "note",
    'OutputField \'next\': wrote feature="consequent" as feature="ruleValue" ruleFeature="consequent"',
)
NOT_IN_VERSION = Code(
    "not-in-version",
    "warning",
    "AssociationModel cannot hold Output in PMML 3.2; kept the Output in an Extension",
)
INVALID_OUTPUT = Code(
    "invalid-output", "error", "Element 'Other': This element is not expected (nothing is written)"
)
OUTPUT_NARROWED = Code(
    "output-narrowed",
    "note",
    "the Output gives rule ids alone: in PMML 4.1, more would make PMML4S fail",
)
MODELS_LEFT_OUT = Code("models-left-out", "note", "left out the file's AssociationModel 'winter'")
HEADER_LEFT_OUT = Code(
    "header-left-out",
    "warning",
    "left out the Header of model #2, since a document has only one",
    "give the models the same header",
)
ROWS_SELECTED = Code("rows-selected", "note", "kept 2 of 12 rules")
