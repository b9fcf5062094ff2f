"""The page after Back, on a phone and on paper."""

import shutil
import subprocess
from dataclasses import replace

import pytest

from tests.html_report.browsing import column, grocery_baskets, grocery_model, ready
from tests.support import FIXTURES, need

OVERFLOWING = """() => [...document.querySelectorAll("td, th, .verdict, #graph button")]
    .filter(cell => cell.scrollWidth > cell.clientWidth + 1).map(cell => cell.textContent)"""
CLIPPED = """() => [...document.querySelectorAll("section :is(text, button, td, input)")].filter(label => {
    const frame = label.closest("svg, #graph, section").getBoundingClientRect();
    const box = label.getBoundingClientRect();
    return box.width > 0 && (box.left < frame.left - 1 || box.right > frame.right + 1);
}).map(label => label.textContent)"""
OVERLAPPING = """() => {
    const boxes = [...document.querySelectorAll("#graph :is(button, circle)")]
        .map(node => node.getBoundingClientRect());
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return boxes.some((one, at) => boxes.slice(at + 1).some(other => meet(one, other)));
}"""


@pytest.fixture(scope="module")
def wrong_model():
    """Its lifts are off in the tenth digit, so it takes long numbers to show that."""
    model = grocery_model()
    return replace(model, rules=[replace(rule, lift=rule.lift + 1e-10) for rule in model.rules])


def test_after_back_the_chosen_measure_is_the_one_shown(audit):
    page = audit(FIXTURES / "shop.pmml", data=FIXTURES / "sales.csv")
    page.check("[name=measure][value=lift]")
    page.fill("#rules .search", "butter")
    page.goto("about:blank")
    page.go_back()
    chosen = ready(page).input_value("[name=measure]:checked")
    assert page.text_content("#agreement .xtitle") == f"Stored {chosen}"
    assert page.inner_text("#gaps h3").startswith(chosen.capitalize())
    assert ("butter" in page.inner_text("#rules .count")) == bool(page.input_value("#rules .search"))


def test_changing_the_measure_keeps_the_search(audit):
    page = audit(FIXTURES / "shop.pmml", data=FIXTURES / "sales.csv")
    page.fill("#gaps .search", "butter")
    found = column(page, "gaps", 1)
    page.check("[name=measure][value=lift]")
    assert page.input_value("#gaps .search") == "butter"
    assert column(page, "gaps", 1) == found


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("held_out", [False, True])
def test_nothing_overprints_or_is_clipped(audit, tab, wrong_model, width, held_out):
    tab.set_viewport_size({"width": width, "height": 700})
    page = audit(wrong_model, data=grocery_baskets(1), held_out=held_out)
    page.click("#rules .opens")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(OVERFLOWING) == []
    assert page.evaluate(CLIPPED) == []
    assert not page.evaluate(OVERLAPPING)


def test_paper_has_the_folded_findings_and_says_what_it_lacks(audit, wrong_model):
    need(pdftotext := shutil.which("pdftotext"), "pdftotext on PATH")
    page = audit(wrong_model, data=grocery_baskets(1))
    last_folded = page.locator("#findings details .text").last.text_content()
    printed = subprocess.run([pdftotext, "-raw", "-", "-"], input=page.pdf(), capture_output=True, check=True)
    letters, count = "".join(printed.stdout.decode().split()), len(wrong_model.rules)
    for expected in (last_folded, f"and {count - 5} more", f"and {count - 20} more"):
        assert "".join(expected.split()) in letters
    assert page.locator("details[open]").count() == 0
