"""Converting, and rules from other tools."""

from ..findings import Code

UNUSABLE_INPUT = Code(
    "unusable-input",
    "error",
    "cannot read sales.csv: No such file or directory (any command, with `--format json` and exit status 2)",
)
WRITTEN = Code("written", "note", "wrote out.pmml")
MEASURE_DERIVED = Code("measure-derived", "note", "derived leverage, affinity from the given numbers")
MEASURE_ESTIMATED = Code(
    "measure-estimated",
    "warning",
    "estimated leverage, affinity from the given numbers, which are too rounded to give them exactly",
    hint="give the data to have them exact",
)
ITEM_DETAIL_VARIES = Code(
    "item-detail-varies",
    "note",
    "'UnitPrice' varies for 2 items ('22086', '85123A'), and each got its commonest value",
)
