"""The manual's examples run, page by page, in a folder that holds a copy of the fixtures."""

import re
import shlex
import shutil

import pytest

import pmml_assoc
from pmml_assoc.cli import main
from tests.support import FIXTURES, ROOT, need

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(text(page))], ids=lambda page: page.name
)
def test_examples_run(page, run, tmp_path, monkeypatch):
    shutil.copytree(FIXTURES, tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in BLOCK.findall(text(page)):
        if language == "python":
            try:
                exec(compile(code, page.name, "exec"), names)
            except ModuleNotFoundError as error:
                need(False, f"the package {error.name}")
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if line.startswith("pmml-assoc "):
                result = run(*shlex.split(line, comments=True)[1:])
                if "[report]" in result.stderr:
                    need(False, "the report extra")
                assert result.exit_code == line.endswith("# exits 1"), f"{line}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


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


def test_ci_ends_with_the_readmes_test_command():
    last = text(ROOT / ".ci/run").splitlines()[-1]
    assert "pytest" in last
    assert last in text(PAGES[0]).splitlines()
