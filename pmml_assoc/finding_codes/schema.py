"""Ways in which a document breaks the schema of its PMML version."""

from ..findings import Code
from ..wording import option

_KEPT = "convert keeps it in an Extension"
_ADDED = "convert adds it"

MISSING_ELEMENT = Code("missing-element", "error", "AssociationModel has no MiningSchema", _ADDED)
UNKNOWN_ELEMENT = Code("unknown-element", "error", "AssociationModel cannot hold Output in PMML 3.2", _KEPT)
SURPLUS_ELEMENT = Code(
    "surplus-element",
    "error",
    "DiscretizeBin can hold only 1 Interval, but has 3",
    "remove or merge the extra ones",
)
ELEMENT_ORDER = Code(
    "element-order", "error", "Output is out of order in AssociationModel", "convert sorts them"
)
MISSING_ATTRIBUTE = Code(
    "missing-attribute",
    "error",
    "DataField lacks the attribute dataType, which PMML 3.1 requires",
    "add the attribute",
)
UNKNOWN_ATTRIBUTE = Code("unknown-attribute", "error", "Itemset has no attribute lift in PMML 3.1", _KEPT)
INVALID_VALUE = Code(
    "invalid-value",
    "error",
    'MiningField has usageType="Group", which is not valid in PMML 4.4',
    "write a value that this version of PMML allows",
)
EXPONENT = Code(
    "exponent",
    "error",
    'AssociationRule has support="5e-04", but PMML 4.2 allows no exponent there',
    "write the number out in full, as convert does",
)
STRAY_TEXT = Code("stray-text", "error", 'Item holds the text "hot", where PMML 4.4 allows none', "remove it")
SCHEMA_VIOLATION = Code(
    "schema-violation",
    "error",
    "AssociationRule: missing required attribute 'id' (in the validator's own words, as with `--schema`)",
)
X_ATTRIBUTE = Code(
    "x-attribute",
    "warning",
    "AssociationModel has the attribute x-quality; x- attributes are deprecated, and XSDs reject them",
    _KEPT,
)
UNCHECKED_MODEL = Code(
    "unchecked-model",
    "note",
    "the TreeModel 'oak' is no association model, so it is kept but not checked",
    lambda: f"to check it, give a full PMML XSD as {option('schema')}",
)
NO_SCHEMA = Code(
    "no-schema",
    "note",
    "there is no schema for PMML 2.0, so only the model itself is checked",
    "convert upgrades it",
)
