import ast
import subprocess
import sys
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from inspect import isclass, isfunction
from typing import get_origin

import pytest

import pmml_assoc
from tests.support import FIXTURES, ROOT

LAYERS = [
    {"__main__"},
    {"cli"},
    {"html_report", "conversion", "testing"},
    {"destination"},
    {"saving"},
    {"rule_tables"},
    {"evaluation", "differences"},
    {"auditing"},
    {"validation"},
    {"recommending", "mining"},
    {"significance"},
    {"counting"},
    {"data"},
    {"pmml"},
    {"model"},
    {"reports", "measures", "precision"},
    {"runtime", "finding_codes"},
    {"errors", "int_sets"},
    {"findings"},
    {"wording"},
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}
PACKAGE = ROOT / "pmml_assoc"
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"
}


def statements_that_run(node):
    """Every node of a module, also within functions, but none that only a type checker sees."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"):
            yield from statements_that_run(child)


def imports(module):
    path = MODULES[module]
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in statements_that_run(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                submodule = f"{source}.{alias.name}"
                yield submodule if submodule in MODULES else source


def own_imports(module):
    return {name for name in imports(module) if name in MODULES}


def part_of(module):
    return module.split(".")[1]


def test_imports_point_down():
    upward = [
        f"{module} imports {used}"
        for module in MODULES
        for used in own_imports(module)
        if part_of(used) != part_of(module) and DEPTH[part_of(used)] <= DEPTH[part_of(module)]
    ]
    assert upward == []


def test_no_import_goes_in_a_circle():
    order = TopologicalSorter({module: own_imports(module) for module in MODULES}).static_order()
    assert set(order) == set(MODULES)  # a circle raises CycleError, which names it


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for path in MODULES.values()
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    packages = {module for module, path in MODULES.items() if path.name == "__init__.py"}
    assert set(listed) == {"pmml_assoc", "pmml_assoc.schemas", *packages}


def test_only_one_part_knows_xml():
    knowing = {module for module in MODULES for name in imports(module) if name.startswith(("lxml", "xml"))}
    # The dataclasses hold their Extensions as XML text, and a workbook is XML too.
    others = {"pmml_assoc.model.extensions", "pmml_assoc.data.sources.xlsx_xml"}
    assert {module for module in knowing if part_of(module) != "pmml"} == others


def test_every_public_name_loads_and_no_module_shares_one():
    public = {name: getattr(pmml_assoc, name) for name in pmml_assoc.__all__}
    defined = {name: value for name, value in public.items() if isclass(value) or isfunction(value)}
    del public["testing"]
    assert all(value.__name__ == name for name, value in defined.items())
    assert all(get_origin(public[name]) for name in public.keys() - defined.keys())  # the type aliases
    assert not set(map(part_of, MODULES)) & set(defined)


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "polars", "lxml", "rich"}),
        (["validate", FIXTURES / "shop.pmml"], {"numba", "xmlschema", "pandas", "plotly"}),
        (
            ["verify", FIXTURES / "shop.pmml", FIXTURES / "sales.csv"],
            {"numba", "xmlschema", "pandas", "pyarrow"},
        ),
    ],
)
def test_heavy_imports_load_on_use(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "pmml_assoc", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & unwanted
