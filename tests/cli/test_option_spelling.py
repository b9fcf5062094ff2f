import ast
import re

import pytest

from pmml_assoc import DataError, UsageError, from_rules, read_transactions
from pmml_assoc.cli import main
from pmml_assoc.cli.option_spelling import spelling_options_of
from pmml_assoc.wording import option
from tests.support import FIXTURES, ROOT

PACKAGE = ROOT / "pmml_assoc"
TABLE = b"lhs,rhs,support,confidence\nbread,butter,0.25,0.5\n"


@pytest.mark.parametrize(
    ("arguments", "spelt"),
    [
        (("layout", "long"), "--layout long"),
        (("name",), "--model"),
        (("version", "4.4"), "--pmml-version 4.4"),
        (("out",), "--output"),
        (("strict", True), "--strict"),
        (("id_column", ["Store", "Order no"]), "--id-column Store --id-column 'Order no'"),
        (("separator", ";"), "--separator ';'"),
        (("weights", {"rye bread": 2}), "--weight 'rye bread' 2"),
        (("data",), "DATA"),
    ],
)
def test_an_option_is_spelt_as_it_is_typed(arguments, spelt):
    with spelling_options_of(main, main.make_context("pmml-assoc", ["verify"])):
        assert option(*arguments) == spelt


def test_the_command_names_options_and_python_names_keywords(run):
    assert run("convert", "-", "-o", "-", input=TABLE).stderr.endswith("or --transactions\n")
    with pytest.raises(UsageError, match=r"or number_of_transactions$"):
        from_rules(TABLE)


def test_so_do_errors_in_the_data(run):
    data = b'a,"b\nc,d\n'
    assert "--separator" in run("verify", FIXTURES / "shop.pmml", "-", input=data).stderr
    with pytest.raises(DataError, match=" separator"):
        read_transactions(data)


def messages_in(path):
    """The strings of a module, without its docstrings and the catalogue's examples for the manual."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    for_readers = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "Code":
            for_readers.update(node.args[2:3])
    strings = (node for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return [node.value for node in strings if node not in for_readers]


def test_no_library_message_spells_an_option():
    flags = {
        flag for command in main.commands.values() for parameter in command.params for flag in parameter.opts
    }
    spelt = [
        f"{path.relative_to(PACKAGE)}: {flag}"
        for path in sorted(PACKAGE.rglob("*.py"))
        if PACKAGE / "cli" not in path.parents
        for message in messages_in(path)
        for flag in re.findall(r"--[a-z][a-z-]*", message)
        if flag in flags
    ]
    assert spelt == []
