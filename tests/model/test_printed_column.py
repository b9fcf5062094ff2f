from random import Random

import numpy as np
import polars as pl
import pytest

from pmml_assoc.model.printed_column import PrintedColumn

FORMATS = [".1f", ".4f", ".11f", ".13f", ".20f", ".2g", ".6g", ".12g", ".15g", ".17g", ".3e", ""]


def some_texts(random, format, count):
    """Some numbers are short, and some are a percentage divided by 100."""
    sizes = [random.uniform(-0.2, 1) * 10 ** random.randint(-5, 3) for _ in range(count)]
    numbers = [random.choice([size, round(size, 1), round(size, 2) / 100]) for size in sizes]
    return pl.Series([f"{number + 0:{format}}" for number in numbers])


@pytest.mark.parametrize("format", FORMATS)
def test_any_selection_is_written_so_that_each_last_digit_keeps_its_place(format):
    random = Random(format)
    for count in [1, 2, 3, 5, 8, 500] * 4:
        texts = some_texts(random, format, count)
        numbers = texts.cast(pl.Float64)
        printed = PrintedColumn.of(numbers, texts)
        kept = numbers.gather(random.sample(range(count), min(count, random.randint(1, 3))))
        written = printed.shown_by(kept).texts(kept)
        again = PrintedColumn.of(written.cast(pl.Float64), written)
        np.testing.assert_allclose(written.cast(pl.Float64), kept, rtol=1e-15)
        np.testing.assert_allclose(again.precision.unit(kept), printed.precision.unit(kept))


def test_texts_are_found_in_any_order_and_beside_missing_numbers():
    printed = PrintedColumn.of(pl.Series([0.5, None, 0.25]), pl.Series([" 0.500", "x", "2.5E-1"]))
    assert printed.texts(pl.Series([0.75, None, 0.25, 0.5, 0.1])).to_list() == [
        "0.75",
        None,
        "2.5E-1",
        "0.500",
        "0.1",
    ]
