import csv
import json
from collections import Counter

from tests.support import FIXTURES


def test_the_numbers_are_those_of_the_file(run):
    baskets = list(csv.reader((FIXTURES / "baskets.csv").read_text().splitlines()))
    counts = Counter(item for basket in baskets for item in basket)
    found = json.loads(run("inspect", FIXTURES / "baskets.csv", "--format", "json", "--top", "99").stdout)
    assert (found["transactions"], found["options"]) == (len(baskets), {"layout": "baskets"})
    assert {row["item"]: row["count"] for row in found["commonest_items"]} == counts
    assert {row["size"]: row["count"] for row in found["basket_sizes"]} == Counter(map(len, baskets))
    assert found["first_baskets"][0] == sorted(baskets[0])


def test_bars_are_to_scale_and_names_stay_text(run):
    text = run("inspect", "-", input=b"order,item\n1,tea\n1,\x1b[31m\n2,tea\n").stdout
    assert "--layout long --id-column order --item-column item" in text
    tea, odd = (line.split() for line in text.splitlines()[-2:])
    assert (tea[:3], odd[:3]) == (["tea", "2", "100.0%"], ["\\x1b[31m", "1", "50.0%"])
    assert len(tea[3]) == 2 * len(odd[3])


def test_unclear_data_gives_options_to_type(run):
    result = run("inspect", "-", input=b"order_id,tea,jam\n1,2,1\n2,0,3\n3,1,0\n")
    assert result.exit_code == 2
    assert "--layout quantities --id-column order_id gives 3 transactions of 2 items" in result.stderr
