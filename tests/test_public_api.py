"""What a library developer meets: types that catch mistakes, and docstrings that explain."""

import inspect
import re
import subprocess
import sys
from typing import is_typeddict

import pytest

import pmml_assoc
from tests.examples import BLOCK
from tests.support import ROOT, need_module

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PUBLIC = {name: getattr(pmml_assoc, name) for name in pmml_assoc.__all__}
FUNCTIONS = {name: value for name, value in PUBLIC.items() if inspect.isfunction(value)}
CLASSES = {
    name: value
    for name, value in PUBLIC.items()
    if inspect.isclass(value) and not is_typeddict(value) and {"__init__", "__new__"} & vars(value).keys()
}
"""Those with arguments of their own. `read_transactions` explains the keys of `ReadingOptions`."""
NEVER_BUILT_BY_USERS = {
    "Differences",
    "Origin",
    "Verification",
    "RuleColumns",
    "ItemSetColumns",
    "Transactions",
}
FOR_THE_LIBRARY = {
    *("Report.__init__", "Report.groups", "Differences.__init__", "Differences.groups"),
    *("Transactions.__init__", "Transactions.cells", "Origin.__init__"),
}
"""Only the library calls these, and the manual does not list them."""
MISTAKES = """\
import pmml_assoc
pmml_assoc.mine("sales.csv", minsupport=0.1)
pmml_assoc.mine("sales.csv", rank_by="lfit")
pmml_assoc.verify("shop.pmml", "sales.csv", layout="wide")
pmml_assoc.write(pmml_assoc.read("shop.pmml"), "out.pmml", version=4.2)
pmml_assoc.OutputField("best", rank_basis="lfit")
pmml_assoc.OutputField("best", feature="consequnt")
pmml_assoc.OutputField("best", algorithm="exclusive")
pmml_assoc.Field("age", optype="numeric")
pmml_assoc.Field("age", data_type="int")
pmml_assoc.Interval(1, 2, "closed")
pmml_assoc.with_outputs("shop.pmml", features=["lfit"])
"""


@pytest.fixture(scope="module")
def mypy_errors(tmp_path_factory):
    """What `mypy --strict` says of each page's examples, and of the mistakes."""
    need_module("mypy")
    folder = tmp_path_factory.mktemp("examples")
    (folder / "mistakes.py").write_text(MISTAKES)
    for page in PAGES:
        blocks = [code for language, code in BLOCK.findall(page.read_text("utf-8")) if language == "python"]
        (folder / f"page_{page.stem.replace('-', '_')}.py").write_text("\n".join(blocks), "utf-8")
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--ignore-missing-imports",
        "--follow-imports=silent",
        *folder.glob("*.py"),
    ]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    return [line for line in printed.splitlines() if ": error:" in line]


@pytest.mark.xdist_group("mypy")
def test_every_example_in_the_manual_passes_mypy(mypy_errors):
    assert [line for line in mypy_errors if "mistakes.py" not in line] == []


@pytest.mark.xdist_group("mypy")
def test_mypy_catches_wrong_keywords_and_choices(mypy_errors):
    lines = {int(number) for number in re.findall(r"mistakes\.py:(\d+):", "\n".join(mypy_errors))}
    assert lines == set(range(2, len(MISTAKES.splitlines()) + 1))


@pytest.mark.parametrize("name", [*FUNCTIONS, *sorted(CLASSES.keys() - NEVER_BUILT_BY_USERS)])
def test_a_docstring_explains_each_argument(name):
    explained = " ".join(re.findall(r"^ {4}([\w*, ]+): ", inspect.getdoc(PUBLIC[name]), re.MULTILINE))
    parameters = inspect.signature(PUBLIC[name]).parameters
    assert [each for each in parameters if not re.search(rf"\b{each}\b", explained)] == []


@pytest.mark.parametrize("name", [*FUNCTIONS, *CLASSES])
def test_a_docstring_has_an_example(name):
    assert ">>>" in PUBLIC[name].__doc__


def test_every_method_has_a_docstring():
    methods = {name: method for name, method in public_callables() if not name.endswith("__init__")}
    assert [name for name, method in methods.items() if not method.__doc__] == []


def public_callables():
    yield from FUNCTIONS.items()
    for name, value in PUBLIC.items():
        if inspect.isclass(value) and name not in ("RuleColumns", "ItemSetColumns"):
            for member, function in inspect.getmembers(value, inspect.isfunction):
                if function.__module__.startswith("pmml_assoc") and not re.match("_(?!_init)", member):
                    yield f"{name}.{member}", function


def test_every_type_in_a_signature_is_exported():
    sources = "\n".join(path.read_text("utf-8") for path in (ROOT / "pmml_assoc").rglob("*.py"))
    own_types = set(re.findall(r"^(?:class )?([A-Z][a-z]\w*)(?: = |[:(])", sources, re.MULTILINE))
    shown = {
        (name, word)
        for name, function in public_callables()
        if name not in FOR_THE_LIBRARY
        for word in re.findall(r"(?<![\w.])\w+", " ".join(map(str, function.__annotations__.values())))
    }
    assert sorted((name, word) for name, word in shown if word in own_types - set(PUBLIC)) == []


def test_no_signature_takes_any_keyword():
    assert [
        name
        for name, function in public_callables()
        if re.search(r"\*\*\w+: '?Any", str(inspect.signature(function)))
    ] == []
