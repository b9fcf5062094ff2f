"""polars takes some names for patterns. To us they are names like any other."""

import polars as pl
import pytest

from pmml_assoc import mine, read_transactions, verify

LONG = pl.DataFrame(
    {"order": [n // 3 for n in range(60)], "item": list("xyz" * 20), "quantity": [1, 2, 0] * 20}
)
LONG_OPTIONS = {"id_column": "order", "item_column": "item", "quantity_column": "quantity"}
TABLE = pl.DataFrame({"flag": [1, 0, 1] * 9, "colour": list("uvu" * 9), "other": [True, True, False] * 9})
PACKED = pl.DataFrame({"order": range(18), "items": ["x|y", "y|z"] * 9})
CASES = [
    *((LONG, column, LONG_OPTIONS) for column in LONG.columns),
    *((TABLE, column, {"layout": "table"}) for column in TABLE.columns),
    (PACKED, "items", {"id_column": "order", "item_column": "items", "item_separator": "|"}),
]


@pytest.mark.parametrize("name", ["^a$", "*"])
@pytest.mark.parametrize("as_csv", [False, True])
@pytest.mark.parametrize(("frame", "column", "options"), CASES)
def test_a_column_may_have_any_name(frame, column, options, as_csv, name):
    renamed = pl.DataFrame([each.alias(name) if each.name == column else each for each in frame])
    data = renamed.write_csv().encode() if as_csv else renamed
    own_options = {option: name if value == column else value for option, value in options.items()}
    expected = [{item.replace(column, name) for item in each} for each in read_transactions(frame, **options)]
    assert list(map(set, read_transactions(data, **own_options))) == expected
    assert verify(mine(data, **own_options), data, **own_options).ok
