from itertools import combinations

import pytest

from pmml_assoc import AssociationModel, AssociationRule, evaluate
from tests.html_report.browsing import column, found_ids, grocery_baskets, grocery_model


@pytest.fixture(scope="module")
def model():
    return grocery_model()


def ids_where(model, test):
    rows = model.to_frame(measures=["kulczynski"]).iter_rows(named=True)
    ids = {row["rule_id"] for row in rows if test(row)}
    assert 0 < len(ids) < len(model.rules)
    return ids


def pick(page, title, name):
    page.fill(f"#rules [aria-label='{title}']", name)
    page.keyboard.press("Enter")


def test_search_covers_every_rule_of_a_large_model(audit):
    pairs = list(combinations([f"item{n:03}" for n in range(200)], 2))
    page = audit(AssociationModel([AssociationRule([left], [right], 0.1, 0.5) for left, right in pairs]))
    assert f"of {len(pairs):,} rules." in page.inner_text("#rules .count")
    page.fill("#rules .search", "item123")
    assert found_ids(page) == {str(n) for n, pair in enumerate(pairs, 1) if "item123" in pair}


def test_pickers_take_an_exact_item_on_one_side(audit, model):
    page = audit(model, data=grocery_baskets(1))
    pick(page, "“Then” has", "ham")
    assert found_ids(page) == ids_where(model, lambda rule: "ham" in rule["consequent"])
    page.click("text=Clear the filters")
    pick(page, "“If” has", "ham")
    page.fill("#rules [aria-label='“If” has']", "milk")
    page.click(".suggestions li:has-text('whole milk')")
    assert found_ids(page) == ids_where(model, lambda rule: {"ham", "whole milk"} <= {*rule["antecedent"]})
    page.click("[aria-label='Remove ham']")
    assert found_ids(page) == ids_where(model, lambda rule: "whole milk" in rule["antecedent"])


def test_ranges_and_a_further_measure(audit, model):
    page = audit(model, data=grocery_baskets(1))
    page.fill("#rules [aria-label='Lift from']", "1.1")
    page.fill("#rules [aria-label='Confidence to']", "0.5")
    assert found_ids(page) == ids_where(model, lambda rule: rule["lift"] >= 1.1 and rule["confidence"] <= 0.5)
    page.click("text=Clear the filters")
    page.select_option("[aria-label='Another measure']", "kulczynski")
    page.fill("[aria-label='Kulczynski from']", "0.4")
    assert found_ids(page) == ids_where(model, lambda rule: rule["kulczynski"] >= 0.4)
    shown = list(map(float, column(page, "rules", 9)))
    assert shown == sorted(shown, reverse=True)


def test_choosing_an_item_in_the_graph_filters_the_table(audit, model):
    page = audit(model, data=grocery_baskets(1))
    circles = page.locator("#graph circle title").all_text_contents()
    strongest = sorted((rule.lift for rule in model.rules), reverse=True)[: len(circles)]
    assert [float(title.split()[-1]) for title in circles] == pytest.approx(strongest, abs=0.006)
    ham = page.locator("#graph").get_by_role("button", name="ham", exact=True)
    ham.click()
    assert found_ids(page) == ids_where(model, lambda rule: "ham" in rule["antecedent"] + rule["consequent"])
    page.click("text=Clear the filters")
    assert ham.get_attribute("aria-pressed") == "false"


def test_held_out_data_gives_the_results_of_evaluate(audit, model):
    later = grocery_baskets(2)
    page, result = audit(model, data=later, held_out=True), evaluate(model, later, top=10)
    page.click("#show-holding")
    assert found_ids(page) == set(result.rules.filter("holds")["rule_id"])
    page.select_option("#rules [aria-label=Show]", "that are confirmed")
    assert found_ids(page) == set(result.rules.filter("confirmed")["rule_id"]) != set()

    def trace(chart, name):
        return page.evaluate(f"document.getElementById('{chart}').data.find(each => each.name == '{name}')")

    assert trace("hit-rates", "rules")["y"] == [rate.model.value for rate in result.hit_rates.values()]
    assert trace("hit-rates", "best sellers")["y"] == [
        rate.baseline.value for rate in result.hit_rates.values()
    ]
    holding, points = result.rules.filter("holds"), trace("agreement", "holds")
    assert (points["x"], points["y"]) == (list(holding["stored_confidence"]), list(holding["new_confidence"]))
