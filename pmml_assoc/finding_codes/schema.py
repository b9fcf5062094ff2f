"""The schema."""

from ..findings import Code

MISSING_ELEMENT = Code("missing-element", "error", "AssociationModel has no MiningSchema")
UNKNOWN_ELEMENT = Code("unknown-element", "error", "AssociationModel cannot hold Output in PMML 3.2")
SURPLUS_ELEMENT = Code("surplus-element", "error", "DiscretizeBin can hold only 1 Interval, but has 3")
ELEMENT_ORDER = Code("element-order", "error", "Output is out of order in AssociationModel")
MISSING_ATTRIBUTE = Code(
    "missing-attribute", "error", "DataField lacks the attribute dataType, which PMML 3.1 requires"
)
UNKNOWN_ATTRIBUTE = Code("unknown-attribute", "error", "Itemset has no attribute lift in PMML 3.1")
INVALID_VALUE = Code(
    "invalid-value", "error", 'MiningField has usageType="Group", which is not valid in PMML 4.4'
)
EXPONENT = Code(
    "exponent", "error", 'AssociationRule has support="5e-04", but PMML 4.2 allows no exponent there'
)
STRAY_TEXT = Code("stray-text", "error", 'Item holds the text "hot", where PMML 4.4 allows none')
SCHEMA_VIOLATION = Code(
    "schema-violation",
    "error",
    "AssociationRule: missing required attribute 'id' (in the validator's own words, as with `--schema`)",
)
X_ATTRIBUTE = Code(
    "x-attribute",
    "warning",
    "AssociationModel has the attribute x-quality; x- attributes are deprecated, and XSDs reject them",
)
UNCHECKED_MODEL = Code(
    "unchecked-model", "note", "the TreeModel 'oak' is no association model, so it is kept but not checked"
)
NO_SCHEMA = Code("no-schema", "note", "there is no schema for PMML 2.0, so only the model itself is checked")
