"""Reading a file."""

from ..findings import Code

EMPTY_FILE = Code("empty-file", "error", "the file is empty")
NOT_XML = Code("not-xml", "error", "this is not XML, so not PMML", "is it the data instead of the model?")
NOT_PMML = Code("not-pmml", "error", "this is XML but not PMML: its root element is `<html>`")
TRUNCATED_FILE = Code(
    "truncated-file",
    "error",
    "the file is cut short: Premature end of data in tag AssociationModel line 8",
    "copy or download it again",
)
DAMAGED_FILE = Code("damaged-file", "error", "the gzip stream is damaged: CRC check failed", "copy it again")
MALFORMED_XML = Code("malformed-xml", "error", "the XML is not well formed: EntityRef: expecting ';'")
WRONG_ENCODING = Code(
    "wrong-encoding",
    "error",
    "the bytes cannot be read in the encoding that the file declares (UTF-8 if it names none)",
    'name the real one on the first line, as in <?xml version="1.0" encoding="windows-1252"?>',
)
UNDEFINED_ENTITY = Code(
    "undefined-entity",
    "error",
    "Entity 'nbsp' not defined in the file itself, and nothing outside it is ever read",
    "write out the text that the entity stands for",
)
LIMIT_EXCEEDED = Code("limit-exceeded", "error", "the gzip stream inflates over 200 times")
NO_ASSOCIATION_MODEL = Code(
    "no-association-model", "error", "the document holds no PMML AssociationModel, only TreeModel"
)
LEADING_SPACE = Code(
    "leading-space", "error", "there is white space before the XML declaration", "convert removes it"
)
UNKNOWN_VERSION = Code(
    "unknown-version",
    "error",
    "version is '5', which is no PMML version; the file is read as 4.4",
    "convert writes a true one",
)
WRONG_NAMESPACE = Code(
    "wrong-namespace",
    "error",
    "the document has no namespace, but PMML 3.1 has `http://www.dmg.org/PMML-3_1` "
    "(a warning if only `https://` differs)",
    "convert corrects it",
)
MISPLACED_ELEMENT = Code(
    "misplaced-element",
    "error",
    "Item is out of place: Items come first, then Itemsets, then rules (PMML 2.0 and 2.1)",
    "convert puts them in order",
)
BAD_NUMBER = Code(
    "bad-number",
    "error",
    "AssociationRule has lift='1,5', which is not a finite number",
    "write a number with a decimal point, or recompute it from data with fill",
)
WRONG_COUNT = Code(
    "wrong-count",
    "error",
    "numberOfItems is 3, but the model has 6 Item elements",
    "convert corrects declared counts",
)
DANGLING_REFERENCE = Code(
    "dangling-reference",
    "error",
    "consequent is '9', and no Itemset has that id",
    "add the Item or Itemset, or correct the reference",
)
DUPLICATE_ID = Code(
    "duplicate-id",
    "error",
    "Itemset id '2' is used twice, so references to it are ambiguous",
    "give each Item and Itemset an id of its own",
)
MISSING_REFERENCE = Code(
    "missing-reference",
    "error",
    "AssociationRule has no consequent",
    "add the attribute, or remove the element",
)
MISSING_ANTECEDENT = Code(
    "missing-antecedent",
    "error",
    "AssociationRule has no antecedent, and is read as having an empty one",
    "convert points it at an empty Itemset",
)
NAMESPACE_CORRECTED = Code("namespace-corrected", "note", "put the document in PMML's namespace")
SPACE_REMOVED = Code("space-removed", "note", "removed the white space before the XML declaration")
TEXT_DROPPED = Code(
    "text-dropped", "warning", "left out text among the items, itemsets and rules, such as 'oops'"
)
ORDER_CORRECTED = Code("order-corrected", "note", "put Items, Itemsets and rules in that order")
COUNT_CORRECTED = Code("count-corrected", "note", "corrected numberOfRules from 2 to 5")
ANTECEDENT_ADDED = Code("antecedent-added", "note", "gave an empty antecedent to 1 rule that had none")
NUMBER_DROPPED = Code(
    "number-dropped", "warning", "left out lift on 2 AssociationRules, where it was not a finite number"
)
MOVED_TO_EXTENSION = Code(
    "moved-to-extension",
    "note",
    'AssociationModel cannot have x-quality="1" in PMML 4.4; kept it in an Extension',
)
