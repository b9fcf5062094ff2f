"""docs/findings.md has a row for every code in the source, and for no other."""

import ast
import re
from itertools import chain

from pmml_assoc.measures import MEASURES
from pmml_assoc.validation.consumers.selection import CONSUMERS
from tests.support import ROOT

MODULES = [ast.parse(path.read_text("utf-8")) for path in sorted((ROOT / "pmml_assoc").rglob("*.py"))]
ROWS = re.findall(r"^\| `([^`]+)` \|(.*)", (ROOT / "docs" / "findings.md").read_text("utf-8"), re.MULTILINE)
DOCUMENTED = {code for code, _ in ROWS}
CODE = re.compile("[a-z][a-z0-9]*(-[a-z0-9]+)*")


def nodes(tree, *kinds):
    return [node for node in ast.walk(tree) if isinstance(node, kinds)]


def takers():
    """The functions and classes that have a parameter named `code`, with its position."""
    for node in chain.from_iterable(nodes(module, ast.FunctionDef, ast.ClassDef) for module in MODULES):
        if isinstance(node, ast.ClassDef):
            names = [ast.unparse(field.target) for field in node.body if isinstance(field, ast.AnnAssign)]
        else:
            names = [argument.arg for argument in node.args.args if argument.arg != "self"]
        if "code" in names:
            yield node.name, names.index("code")


def given_as_codes(module, positions):
    for call in nodes(module, ast.Call):
        name = ast.unparse(call.func).rpartition(".")[2]
        yield from (argument for n, argument in enumerate(call.args) if (name, n) in positions)
        yield from (keyword.value for keyword in call.keywords if keyword.arg == "code")
    yield from (node.value for node in nodes(module, ast.Assign) if ast.unparse(node.targets[0]) == "code")


def patterns(node, words):
    """What a string can be, where a gap in an f-string stands for a measure, a consumer or one of `words`."""
    if isinstance(node, ast.IfExp):
        return patterns(node.body, words) + patterns(node.orelse, words)
    if isinstance(node, ast.JoinedStr):
        parts = [part.value if isinstance(part, ast.Constant) else None for part in node.values]
        if "-" in (shape := "".join(part or "x" for part in parts)) and CODE.fullmatch(shape):
            return ["".join(part or f"(?:{'|'.join([*words, *MEASURES, *CONSUMERS])})" for part in parts)]
    is_word = isinstance(node, ast.Constant) and isinstance(node.value, str) and CODE.fullmatch(node.value)
    return [node.value] if is_word else []


def words_of(module):
    texts = (node.value for node in nodes(module, ast.Constant) if isinstance(node.value, str))
    return sorted(filter(CODE.fullmatch, {text.lower().replace(" ", "-") for text in texts}))


def test_every_code_has_a_row():
    positions = set(takers())
    codes = {
        pattern
        for module in MODULES
        for node in given_as_codes(module, positions)
        for pattern in patterns(node, ["[a-z0-9-]+"])
    }
    codes -= {"error", "warning", "note"}  # two functions of one name may take the code at different places
    assert {"empty-file", "exponent", "duplicate-rule"} <= codes
    assert [code for code in sorted(codes) if not any(re.fullmatch(code, row) for row in DOCUMENTED)] == []


def test_every_row_has_a_code():
    strings = {
        pattern
        for module, words in zip(MODULES, map(words_of, MODULES), strict=True)
        for node in nodes(module, ast.Constant, ast.JoinedStr)
        for pattern in patterns(node, words)
    }
    assert [row for row in sorted(DOCUMENTED) if not re.fullmatch("|".join(strings), row)] == []


def test_every_row_has_a_severity_and_an_example():
    assert [code for code, rest in ROWS if not re.match(r" (error|warning|note)[^|]*\| [^|\s]", rest)] == []


def test_a_code_has_one_severity():
    kinds = {(code, rest.split()[0]) for code, rest in ROWS}
    assert sorted(code for code, _ in kinds) == sorted(DOCUMENTED)
