"""The manual's examples run, page by page, in a folder that holds a copy of the fixtures."""

import re

import pytest

import pmml_assoc
from pmml_assoc.cli import main
from tests.examples import EXAMPLE, run_examples
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(text(page))], ids=lambda page: page.name
)
def test_examples_run(page, run, tmp_path, monkeypatch):
    run_examples(text(page), page.name, run, tmp_path, monkeypatch)


@pytest.mark.parametrize(
    "example",
    [
        "```console\n$ pmml-assoc validate fixtures/shop.pmml\n...\nfailed: 1 error, 0 warnings\n```",
        "```console\n$ pmml-assoc verify fixtures/vendor.pmml fixtures/sales.csv\n...\n```",
        "```python\nprint(1)\n```\n```output\n2\n```",
    ],
)
def test_a_page_that_misreports_an_example_fails(example, run, tmp_path, monkeypatch):
    with pytest.raises(AssertionError):
        run_examples(example, "page", run, tmp_path, monkeypatch)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page))
    targets = [(page.parent / (name or page.name), anchor) for name, anchor in links]
    assert [path for path, _ in targets if not path.exists()] == []
    assert [(path.name, anchor) for path, anchor in targets if anchor and anchor not in anchors(path)] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in text(PAGES[0])] == []


def test_the_reference_has_every_name_command_and_option():
    api, commands = text(ROOT / "docs/api.md"), text(ROOT / "docs/commands.md")
    assert [name for name in pmml_assoc.__all__ if f"`{name}" not in api] == []
    options = {max(option.opts, key=len) for command in main.commands.values() for option in command.params}
    wanted = {f"pmml-assoc {name}" for name in main.commands} | {
        name for name in options if name.startswith("-")
    }
    assert [name for name in sorted(wanted) if not re.search(rf"{name}\b(?!-)", commands)] == []


def test_ci_runs_the_readmes_test_command():
    (command,) = (line for line in text(PAGES[0]).splitlines() if line.endswith("pytest -n auto"))
    assert command == text(ROOT / ".ci/run").splitlines()[-1]
