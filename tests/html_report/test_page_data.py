"""The numbers that the page's scripts unpack and work out are Python's."""

import re
from dataclasses import replace

import numpy as np
import pytest

from pmml_assoc import AssociationModel, AssociationRule, ItemSet, write
from pmml_assoc.counting.model_counts import Counts
from pmml_assoc.measures import FURTHER_MEASURES, MEASURES
from tests.html_report.browsing import column, found_ids, grocery_baskets, grocery_model
from tests.support import FIXTURES


def numbers(page, kind, measure):
    script = "async ([kind, measure]) => [...(await import('data.js')).rules[kind](measure)]"
    return np.array(page.evaluate(script, [kind, measure]))


def test_every_measure_is_that_of_the_data(audit):
    model, data = grocery_model(), grocery_baskets(2, count=25)  # so few that some measures are undefined
    page, counts = audit(model, data=data), Counts.of(model, data)
    for name in (*MEASURES, *FURTHER_MEASURES):
        np.testing.assert_allclose(numbers(page, "values", name), counts.measure(name), rtol=1e-15)


@pytest.mark.parametrize("digits", [4, 17])
def test_stored_numbers_keep_every_digit_and_give_the_further_measures(audit, digits):
    model = grocery_model()
    rules = [replace(rule, lift=round(rule.lift, digits), affinity=None) for rule in model.rules]
    model = replace(model, rules=rules)
    page, frame = audit(model), model.to_frame(measures=FURTHER_MEASURES)
    for name in MEASURES:
        np.testing.assert_array_equal(numbers(page, "stored", name), frame[name].to_numpy())
    for name in FURTHER_MEASURES:
        np.testing.assert_allclose(numbers(page, "values", name), frame[name].to_numpy(), rtol=1e-15)


def test_an_opened_rule_has_the_further_measures(audit):
    baskets = [["tea", "jam"]] * 3 + [["tea"]] + [["jam"]] * 2 + [["milk"]] * 4
    page = audit(AssociationModel([AssociationRule(["tea"], ["jam"])]), data=baskets)
    page.click("#rules .opens")
    shown = dict(
        zip(*(page.locator(f".further {part}").all_inner_texts() for part in ("dt", ".value")), strict=True)
    )
    assert len(shown) == 9
    assert (shown["Conviction"], shown["Odds ratio"], shown["Added value"]) == ("2.00", "6.00", "0.250")


def test_numbers_that_the_findings_reject_are_not_stated(audit):
    xml = (FIXTURES / "shop.pmml").read_bytes().replace(b"1.7777777777777777", b"1.79", 1)
    page = audit(re.sub(rb">\s+<", b"><", xml))  # on one line, so that a line cannot tell the rules apart
    page.select_option("#rules [aria-label=Show]", "that the findings reject")
    (rejected,) = found_ids(page)
    assert f"rule {rejected} " in page.inner_text("#findings .error")
    page.click("#rules .opens")
    assert "The findings reject these numbers" in page.inner_text(".detail")
    assert page.locator(".detail :is(dd, table)").count() == 0


def test_the_worst_rule_has_its_line_however_many_are_wrong(audit, tmp_path):
    model = grocery_model()
    rules = [replace(rule, lift=rule.lift + n / 100) for n, rule in enumerate(model.rules, 1)]
    write(replace(model, rules=rules), path := tmp_path / "wrong.pmml")
    xml = path.read_bytes()
    page = audit(xml, data=grocery_baskets(1))
    line = max(n for n, text in enumerate(xml.splitlines(), 1) if b"<AssociationRule " in text)
    assert f"line {line}" not in page.text_content("#findings")
    assert column(page, "gaps", 7)[0] == str(line)
    page.click("#gaps .opens")
    assert f"line {line} of" in page.inner_text(".detail")


def test_a_model_of_itemsets_on_held_out_data(audit):
    itemsets = [ItemSet(["jam", "bread"], 0.4), ItemSet(["tea", "caviar"], 0.4)]
    model = AssociationModel(itemsets=itemsets, number_of_transactions=10, minimum_support=0.2)
    page = audit(model, data=grocery_baskets(2), held_out=True)
    page.click("#show-holding")
    assert [set(items.split()) for items in column(page, "itemsets", 2)] == [{"jam", "bread"}]
