"""Fields: their treatments, and how they are derived"""

from ..findings import Code

ROW_REJECTED = Code(
    "row-rejected",
    "warning",
    "JPMML would reject row 2 ('moon'), where 'area' is invalid; here it counts as it is",
    "correct the data, or give the MiningField an invalidValueTreatment",
)
VALUE_REPLACED = Code(
    "value-replaced",
    "note",
    "replaced an invalid or outlying value of 'kids', as the model asks, in row 4 ('12')",
)
COLUMN_RECOMPUTED = Code(
    "column-recomputed", "note", "computed 'age_band' as the model defines it, and did not read its column"
)
FIELD_NOT_ACTIVE = Code(
    "field-not-active",
    "warning",
    "took no items from 'qty', which is a supplementary field",
    "only active fields give items",
)
OVERLAPPING_BINS = Code(
    "overlapping-bins",
    "warning",
    "in 'age_band', the bins 'young' [0, 30] and 'adult' [30, 60) overlap",
    "JPMML takes the last of such bins and PMML4S the first: let each number have one bin",
)
REPEATED_KEY = Code(
    "repeated-key",
    "warning",
    "the MapValues of 'region' has the key 'Oslo' in 2 rows",
    "JPMML fails on such a key and PMML4S takes its first row: keep one",
)
CIRCULAR_FIELD = Code("circular-field", "error", "'a' is computed from itself, through 'b'")
UNSUPPORTED_FIELD = Code(
    "unsupported-field",
    "warning",
    "field 'mentions' has TextIndex, which is not supported",
    "to use the model here, give the data a column of that field",
)
COLUMN_BINNED = Code("column-binned", "note", "put 'age' into 3 bins, as 'age_band': <30, [30,60), >=60")
