import numpy as np
import polars as pl
import pytest

from pmml_assoc.precision import PrintedPrecision


def digits(*texts):
    printed = pl.Series(texts).str.strip_chars()
    return PrintedPrecision.of(printed.cast(pl.Float64), printed)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["0.3500", "0.2"], PrintedPrecision(4, 4)),
        (["-0.00123", " 12.5 "], PrintedPrecision(5, 3)),
        (["1.25E-7", "0.5"], PrintedPrecision(9, 3)),
        (["1.0", "0", "3"], PrintedPrecision(1, 2)),
        (["0.10429999999999999", "0.5"], PrintedPrecision(4, 4)),
        (["0.50000000000000000"], PrintedPrecision(17, 17)),
        ([".5", "1e3"], PrintedPrecision(1, 1)),
    ],
)
def test_digits(texts, expected):
    assert digits(*texts) == expected


@pytest.mark.parametrize(
    ("texts", "exact", "agrees"),
    [
        (["0.333"], 1 / 3, True),
        (["0.334"], 1 / 3, False),
        (["0.5"], 0.46, False),
        (["0.5"], 0.496, True),
        (["0.5", "0.1234"], 0.496, False),
        (["1.00"], 0.998, True),
        (["1.000"], 0.998, False),
        (["1.3"], 1.269, True),
        (["0.998388"], 0.99838749, True),
        (["0.10431294143199921"], 104 / 997, True),
        (["0.10429999999999999"], 104 / 997, True),
        (["0.5023"], 0.50237, True),
        (["0.5025"], 0.50237, False),
        (["0.01"], 0.0145, False),
        (["0.28"], 0.29, False),
        (["12.35", "0.001234"], 12.3456, True),
        (["12.35", "0.001234"], 12.3556, True),
        (["12.35", "0.001234"], 12.3446, False),
        ([str(np.float32(1 / 3))], 1 / 3, True),
        (["0.30000000000000004"], 0.3, True),
        (["0.5"], np.nan, False),
    ],
)
def test_first_value_agrees(texts, exact, agrees):
    assert digits(*texts).agrees(float(texts[0]), exact) == agrees
