import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from pmml_assoc.int_sets import IntSets

members = st.sampled_from([0, 1, 2, 3, 70_000, 2**31 - 1])
rows = st.lists(st.lists(members, max_size=8), max_size=25)


@given(rows)
def test_labels_name_the_first_equal_row(rows):
    plain = [set(row) for row in rows]
    assert IntSets.of(rows).normalised().labels().tolist() == [plain.index(row) for row in plain]


@given(rows)
def test_union_and_take(rows):
    sets = IntSets.of(rows)
    backwards = sets.take(np.arange(len(rows))[::-1])
    assert backwards.tolist() == rows[::-1]
    assert sets.union(backwards).tolist() == [sorted({*a, *b}) for a, b in zip(rows, rows[::-1], strict=True)]


@given(rows)
def test_nest_gives_the_rows_back(rows):
    sets = IntSets.of(rows)
    assert sets.nest(pl.Series(sets.members)).to_list() == rows
