"""Reading data, and finding a model's items in it."""

from ..findings import Code
from ..wording import option


def check_the_reading() -> str:
    """The advice for data that seems to have been misread."""
    return f"check the file, {option('layout')}, {option('item_column')} and {option('separator')}"


_EXACT_TEXT = "items match by their exact text, letter case included"

FILES_READ = Code("files-read", "note", "read 12 files, but not _temporary")
TITLE_SKIPPED = Code("title-skipped", "note", "skipped 1 row above the header: 'Sales in May'")
FOOTER_SKIPPED = Code("footer-skipped", "note", "skipped 'Total', with no item")
READING_OFFERED = Code(
    "reading-offered",
    "note",
    "layout='baskets', header=1 gives 20 transactions of 8 items, starting with {bread, milk}",
)
READING_DOUBTED = Code(
    "reading-doubted",
    "warning",
    "'NA' only ever pads the end of a row",
    "the data was read as the options say; without them, other readings are offered",
)
READING_BY_COUNT = Code(
    "reading-by-count",
    "note",
    "took the one reading that gives the model's number of transactions",
    "that number is then not checked; give the reading's options to have it checked",
)
BLANK_ROWS = Code(
    "blank-rows",
    "note",
    "skipped 2 blank rows, not counted as transactions",
    lambda: f"give {option('count_blank_rows', True)} if they are empty baskets",
)
ENCODING_GUESSED = Code(
    "encoding-guessed",
    "note",
    "the file is not Unicode, and was read as Windows-1252, which gives 'crème'",
    lambda: f"if that is misspelt, give {option('encoding')}",
)
NUMBERS_MERGED = Code("numbers-merged", "note", "counted 17850.0 with the same whole numbers")
COLUMNS_IGNORED = Code("columns-ignored", "note", "took no items from 'Remarks'")
COLUMN_RENAMED = Code(
    "column-renamed", "warning", "took column 'region' for the model's field 'Area', by its values"
)
MISSING_VALUE = Code(
    "missing-value",
    "note",
    "counted empty cells as 'milk', since the model takes that for missing in 'item'",
)
"""A warning if a real value is replaced."""
ITEM_ABSENT = Code(
    "item-absent", "warning", "item 'milk' is never in the data, which has 'Milk'", _EXACT_TEXT
)
ITEM_NEAR_MISS = Code(
    "item-near-miss", "note", "the data has 'Milk' as well as 'milk', and they are counted apart", _EXACT_TEXT
)
DATA_USED = Code("data-used", "note", "counted 20 transactions of 8 items: (the layout and columns)")
