"""Each finding code is declared once, is used, and is in the manual."""

import ast
import re
from collections import Counter

from docs.make_findings import PAGE, page_text
from pmml_assoc.finding_codes import CODES, SECTIONS, codes_in
from pmml_assoc.findings import Code
from tests.support import ROOT

PACKAGE = ROOT / "pmml_assoc"
TREES = {path: ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}


def nodes(kind, trees=None):
    return [node for tree in trees or TREES.values() for node in ast.walk(tree) if isinstance(node, kind)]


def test_the_manual_is_made_from_the_catalogue():
    assert PAGE.read_text("utf-8") == page_text(), "run python docs/make_findings.py"


def test_every_file_of_the_catalogue_is_a_section():
    files = {path.stem for path in (PACKAGE / "finding_codes").glob("[a-z]*.py")}
    assert files == {section.__name__.rpartition(".")[2] for section in SECTIONS}


def test_a_code_is_declared_once():
    names = Counter(code.name for section in SECTIONS for code in codes_in(section))
    assert [name for name, count in names.items() if count > 1] == []


def test_every_code_has_a_plain_name_a_severity_and_an_example():
    for code in CODES.values():
        assert re.fullmatch("[a-z][a-z0-9]*(-[a-z0-9]+)*", code.name)
        assert code.severity in ("error", "warning", "note")
        assert code.example


def test_findings_are_made_only_from_the_catalogue():
    outside = [tree for path, tree in TREES.items() if "finding_codes" not in path.parts]
    outside.remove(TREES[PACKAGE / "findings.py"])
    calls = [
        call
        for call in nodes(ast.Call, outside)
        if ast.unparse(call.func) in ("Finding", "RowFindings", "Code")
    ]
    assert [ast.unparse(call) for call in calls] == []


def test_every_code_is_used():
    used = {node.attr for node in nodes(ast.Attribute)}
    used |= {node.id for node in nodes(ast.Name) if isinstance(node.ctx, ast.Load)}
    declared = [
        name for section in SECTIONS for name, value in vars(section).items() if isinstance(value, Code)
    ]
    assert [name for name in declared if name not in used] == []
