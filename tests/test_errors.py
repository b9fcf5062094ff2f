from io import BytesIO

import pytest

from pmml_assoc import Recommender, UsageError, assess, read, write_rules
from tests.support import FIXTURES

SHOP = read(FIXTURES / "shop.pmml")


@pytest.mark.parametrize(
    "call",
    [
        lambda: SHOP.to_frame(itemsets="closed"),
        lambda: write_rules(SHOP, BytesIO(), itemsets="closed", format="csv"),
        lambda: assess(SHOP, FIXTURES / "sales.csv", itemsets="closed"),
        lambda: Recommender(SHOP, ascending="descending"),
    ],
)
def test_a_word_is_not_taken_for_true(call):
    with pytest.raises(UsageError, match="must be True or False"):
        call()
