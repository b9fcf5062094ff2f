import numpy as np
import polars as pl
import pytest

import pmml_assoc
from pmml_assoc import Transactions, UsageError

BASKETS = [["bread", "milk"], ["milk"], [], ["jam", "tea"], ["milk", "tea"]]


@pytest.mark.parametrize(
    "index", [slice(2), slice(3, None), slice(None, None, -2), slice(0), [4, 0, 0], np.arange(5) % 2 == 0]
)
def test_a_part_is_as_if_it_had_been_all_the_data(index):
    part = Transactions.from_baskets(BASKETS)[index]
    expected = [BASKETS[row] for row in np.arange(5)[index]]
    assert isinstance(part, Transactions)
    assert list(part) == expected
    assert part.items.equals(Transactions.from_baskets(expected).items)


def test_a_position_gives_one_basket():
    data = Transactions.from_baskets(BASKETS)
    assert [data[row] for row in range(-5, 5)] == BASKETS * 2
    with pytest.raises(IndexError):
        data[5]


def test_a_part_keeps_its_ids():
    frame = pl.DataFrame({"order_id": ["a", "a", "b", "c"], "item": ["tea", "jam", "tea ", "milk"]})
    part = Transactions.from_frame(frame, id_column="order_id", item_column="item")[1:]
    assert (part.ids.to_list(), list(part)) == (["b", "c"], [["tea"], ["milk"]])


def test_a_part_of_a_table_verifies_a_model_of_the_same_rows():
    frame = pl.DataFrame(
        {"size": ["S", "L", None, "L", "M", "L"], "sale": [True, False, True, True, False, True]}
    )
    model = pmml_assoc.mine(frame[1:5], layout="table", min_support=0.25, min_confidence=0.1)
    assert model.rules
    assert pmml_assoc.verify(model, Transactions.from_frame(frame, layout="table")[1:5]).ok


def test_a_split_shares_out_every_transaction_by_its_seed():
    data = Transactions.from_baskets([[f"item {n:03}"] for n in range(100)])
    first, rest = map(list, data.split(0.3, seed=7))
    assert (len(first), first, rest) == (30, sorted(first), sorted(rest))
    assert sorted(first + rest) == list(data)
    assert list(data.split(0.3, seed=7)[0]) == first != list(data.split(0.3, seed=8)[0])


@pytest.mark.parametrize("share", [0, 1, 80, float("nan"), "half"])
def test_a_split_needs_a_share(share):
    with pytest.raises(UsageError, match="between 0 and 1"):
        Transactions.from_baskets(BASKETS).split(share)


def test_item_frequencies_come_most_frequent_first_and_then_by_name():
    rows = Transactions.from_baskets(BASKETS).item_frequencies().rows()
    assert rows == [("milk", 3, 0.6), ("tea", 2, 0.4), ("bread", 1, 0.2), ("jam", 1, 0.2)]
    assert Transactions.from_baskets([]).item_frequencies().is_empty()
