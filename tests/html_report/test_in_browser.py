import csv
from collections import defaultdict
from dataclasses import replace

import pytest

from pmml_assoc import AssociationModel, AssociationRule, ItemSet, Transactions, fill, read
from tests.html_report.browsing import column, verdicts
from tests.support import FIXTURES

SHOP, VENDOR, SALES = FIXTURES / "shop.pmml", FIXTURES / "vendor.pmml", FIXTURES / "sales.csv"


def baskets():
    found = defaultdict(set)
    for row in csv.DictReader(SALES.read_text().splitlines()):
        found[row["receipt"]].add(row["product"])
    return list(found.values())


def two_by_two(page):
    return list(map(int, page.locator(".detail td.number").all_inner_texts()))


def test_sorting_and_search(audit):
    page, rules = audit(SHOP, data=SALES), read(SHOP).rules
    assert verdicts(page) == ["Valid", "Numbers agree", "Not checked"]
    assert page.locator("#scatter .point").count() == page.locator("#agreement .point").count() == len(rules)
    by_lift = sorted(round(rule.lift, 2) for rule in rules)
    for expected in (by_lift[::-1], by_lift):
        page.click("#rules th:has-text('Lift')")
        assert list(map(float, column(page, "rules", 6))) == pytest.approx(expected, abs=0.011)
    page.fill("#rules .search", "BUTTER bread")
    both = [
        id
        for id, rule in zip(rules.ids, rules, strict=True)
        if {"butter", "bread"} <= {*map(str, [*rule.antecedent, *rule.consequent])}
    ]
    assert 0 < len(both) < len(rules)
    assert sorted(column(page, "rules", 1)) == sorted(both)
    page.fill("#itemsets .search", "caviar")
    assert "Showing 0 of 0 itemsets that match “caviar”" in page.inner_text("#itemsets .count")


@pytest.mark.parametrize("data", [SALES, None], ids=["counted", "implied"])
def test_a_rule_opens_to_its_counts_and_sentences(audit, data):
    page = audit(SHOP, data=data)
    rule = page.locator("#rules .opens", has=page.locator("td:nth-child(2):has-text('butter')")).first
    antecedent, consequent = (
        {*cell.locator(".item").all_inner_texts()} for cell in rule.locator("td").all()[1:3]
    )
    rule.click()
    expected = [
        sum((antecedent <= basket) in left and (consequent <= basket) in right for basket in baskets())
        for left in ([True], [False], [True, False])
        for right in ([True], [False], [True, False])
    ]
    assert two_by_two(page) == expected
    assert (
        page.locator(".detail dd").all_inner_texts()[1]
        == "87.5% of the transactions with butter also hold bread."
    )
    rule.locator("button").press("Enter")
    assert page.locator(".detail").count() == 0


def test_nothing_is_derived_from_numbers_that_contradict_each_other(audit):
    rules = [AssociationRule([name], ["milk"], 0.25, 0.5, lift) for name, lift in (("tea", 1), ("jam", 0.1))]
    page = audit(AssociationModel(rules, number_of_transactions=8))
    assert column(page, "rules", 8) == ["0.333", "\N{EN DASH}"]  # jam's lift needs milk in 40 of 8 baskets
    page.click("#rules .opens:has-text('jam')")
    assert "The findings reject these numbers" in page.inner_text(".detail")
    assert two_by_two(page) == []


def test_the_largest_disagreement_comes_first(audit):
    xml = VENDOR.read_bytes().replace(b'lift="3.0000"', b'lift="9.0000"')
    page = audit(xml, data=SALES)
    assert verdicts(page)[1] == "Not borne out"
    assert (
        column(page, "gaps", 1)[0],
        column(page, "gaps", 4)[0],
        column(page, "gaps", 6).count("agrees"),
    ) == ("4", "9", 2)
    page.check("[name=measure][value=support]")
    assert column(page, "gaps", 6) == ["agrees"] * 4
    assert page.text_content("#agreement .xtitle") == "Stored support"


@pytest.mark.parametrize(
    "name",
    ["</script><script>alert(1)</script>", "<b>x</b>&amp;<a href='y'>%{x}$z$</a>", "<!--<script>{{ 1 }}"],
)
def test_text_from_files_is_shown_as_typed(audit, name):
    rule = AssociationRule([name], ["milk"], 0.5, 1.0, 4.0, id=name)
    model = AssociationModel([rule], name=name, algorithm_name=name, number_of_transactions=2)
    page = audit(model, data=Transactions.from_baskets([[name, "milk"], []]))
    page.click("#rules .opens")
    assert (
        page.inner_text("h1")
        == column(page, "rules", 1)[0]
        == page.inner_text(".detail .item >> nth=1")
        == name
    )
    assert name in page.inner_text("#findings")
    assert page.text_content("#matrix tbody th") == page.text_content("#graph button") == name
    page.click("#graph button")
    assert page.text_content("#rules .chosen button") == name
    assert name in page.inner_text("#rules .count")
    page.click("#rules [aria-label='“If” has']")
    assert page.text_content("#rules .suggestions:visible .text") == name
    page.locator("#scatter .point").hover(force=True)
    assert name.replace(" ", "") in page.text_content("#scatter .hovertext").replace(" ", "")


def test_a_large_model_keeps_what_matters_and_says_what_it_left_out(audit, monkeypatch):
    monkeypatch.setattr("pmml_assoc.html_report.row_limit.LIMIT", 20)
    data = Transactions.from_baskets([[f"a{n}", "b"] for n in range(100)] + [["rare", "pair"]])
    pairs = [([f"a{n}"], ["b"]) for n in range(100)] + [(["rare"], ["pair"])]
    model = fill(AssociationModel([AssociationRule(*pair) for pair in pairs]), data)
    rules = [replace(rule, confidence=0.5) if "a77" in rule.antecedent else rule for rule in model.rules]
    page = audit(replace(model, rules=rules), data=data)
    assert "holds 20 of the 101 rules and leaves out 81" in page.inner_text("#rules .notice")
    assert column(page, "gaps", 2)[0] == "a77"
    assert "rare" in column(page, "rules", 2)
    for section in ("rules", "gaps"):
        page.fill(f"#{section} .search", "caviar")
        assert "This covers 20 of the model's 101 rules" in page.inner_text(f"#{section} .count")


@pytest.mark.parametrize(
    "model",
    [
        AssociationModel(),
        AssociationModel([AssociationRule(["tea"], ["milk"])]),
        AssociationModel([AssociationRule([], ["milk"], 0, 0, 0)], number_of_transactions=0),
        AssociationModel(itemsets=[ItemSet(["tea", "milk"], 0.1)], number_of_transactions=20),
    ],
    ids=["empty", "no numbers", "zeros", "itemsets"],
)
@pytest.mark.parametrize("data", [SALES, None], ids=["data", "alone"])
def test_a_sparse_model_gives_a_page_without_made_up_numbers(audit, model, data):
    page = audit(model, data=data)
    for rule in page.locator("#rules .opens").all():
        rule.click()
    assert len(column(page, "itemsets", 1)) == len(model.itemsets)
    assert not {"NaN", "None", "null", "undefined", "Infinity", "∞"} & set(page.inner_text("body").split())


def test_the_first_screen_says_why_a_file_is_not_valid(audit):
    page = audit(VENDOR.read_bytes().replace(b'numberOfRules="4"', b'numberOfRules="5"'))
    assert verdicts(page)[0] == "Not valid"
    assert "numberOfRules" in page.inner_text(".verdict >> nth=0")


@pytest.mark.parametrize(
    ("model", "data", "borne_out"),
    [
        ("spss-clementine10-shopping", "Shopping.csv", "Numbers agree"),
        ("gen-sparkml-fpgrowth-shopping", "Shopping.csv", "Not borne out"),
        ("gen-rpmml-2.6.0-groceries-rules", "groceries.csv", "Numbers agree"),
    ],
)
def test_vendors_models(audit, corpus, model, data, borne_out):
    path = corpus / "models" / f"{model}.pmml"
    page = audit(path, data=corpus / "data" / data)
    assert verdicts(page)[1] == borne_out
    assert page.locator("#scatter .point").count() == len(read(path).rules)


def test_a_disagreement_never_shows_as_two_equal_numbers(audit):
    page = audit(SHOP.read_bytes().replace(b"1.7777777777777777", b"1.7777777877777778", 1), data=SALES)
    assert (column(page, "gaps", 4)[0], column(page, "gaps", 5)[0]) == (
        "1.7777777877777778",
        "1.7777777777777777",
    )
