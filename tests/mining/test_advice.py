import json
import re

import pytest

from pmml_assoc import UsageError, mine

BASKETS = [["milk", "bread"]] * 7 + [["milk"]] * 2 + [["tea", "milk", "bread"]] * 3 + [["tea", "jam"]] * 12
RARE_PAIRS = [[f"a{i % 150}", f"b{i % 150}"] for i in range(300)]
WEAK_PAIRS = [[a, b] for a in "abcde" for b in "vwxyz"]
ONE_WIDE_KIND = [list(map(str, range(30)))] * 2 + [[f"x{i}"] for i in range(400)]


@pytest.mark.parametrize(
    ("baskets", "settings", "expected"),
    [
        (RARE_PAIRS, {}, "min_support=1"),
        (WEAK_PAIRS, {}, "min_confidence=0.1"),
        (WEAK_PAIRS, {"min_support": 2}, "min_support=1 and min_confidence=0.1"),
        (WEAK_PAIRS, {"top": 3}, "drop='none'"),
        (BASKETS, {"min_lift": 3}, "min_lift=1.5"),
        (BASKETS, {"min_length": 4}, "min_length=2"),
        (BASKETS, {"itemsets": True, "min_support": 0.9}, "min_support=11"),
        (ONE_WIDE_KIND, {"limit": 5000}, "min_support=2 and max_length=2"),
    ],
)
def test_the_advice_for_no_results_gives_as_many_as_it_says(baskets, settings, expected):
    (note,) = mine(baskets, **settings).changes
    change, count = re.fullmatch(r"set (.*), which gives ([\d,]+) \w+", note.hint).groups()
    assert change == expected
    change = eval(f"dict({change.replace(' and ', ', ')})")
    assert len(mine(baskets, **settings | change).rows) == int(count.replace(",", "")) > 0


def test_no_threshold_is_blamed_when_no_basket_has_two_items():
    (note,) = mine([["a"], ["b"]]).changes
    assert note.hint.startswith("no lower threshold gives any: check how the data was read")


def test_the_command_writes_nothing_and_spells_the_advice(run, tmp_path):
    data, out = tmp_path / "pairs.csv", tmp_path / "out.pmml"
    data.write_text("transaction,item\n" + "".join(f"{n},{i}\n" for n, b in enumerate(WEAK_PAIRS) for i in b))
    done = run("mine", data, "-o", out, "--format", "json")
    assert done.exit_code == 2 and not out.exists()
    hints = {finding["code"]: finding["hint"] for finding in json.loads(done.stdout)["findings"]}
    assert hints["nothing-mined"] == "set --min-confidence 0.1, which gives 50 rules"


def test_huge_baskets_are_named_only_when_they_are_the_cause():
    with pytest.raises(UsageError, match=r"2 huge baskets of up to 30 items.*min_support above 2$"):
        mine(ONE_WIDE_KIND, min_support=2, limit=5000)
    # One huge basket cannot make anything frequent, and when all baskets are large none is to blame.
    for baskets in ([range(10)] * 40 + [range(500)], [range(30)] * 40):
        with pytest.raises(UsageError, match=r"if memory allows$"):
            mine(list(map(list, baskets)), min_support=2, limit=500)
