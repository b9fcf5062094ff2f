import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest

import pmml_assoc
from tests.support import FIXTURES, ROOT

LAYERS = [
    {"__main__"},
    {"cli"},
    {"page", "interop"},
    {"checks"},
    {"scoring", "mining"},
    {"pmml"},
    {"data"},
    {"model", "threads"},
    {"jit", "precision"},
    {"measures"},
    {"files", "sets", "threads"},
    {"findings", "progress"},
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}
MODULES = [path for path in (ROOT / "pmml_assoc").rglob("*.py") if path != ROOT / "pmml_assoc/__init__.py"]


def imports(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def part_of(path):
    return path.relative_to(ROOT).parts[1].removesuffix(".py")


def test_imports_point_down():
    upward = [
        f"{path.relative_to(ROOT)} imports {name}"
        for path in MODULES
        for name in imports(path)
        if name.startswith("pmml_assoc.")
        and (used := name.split(".")[1]) not in (part_of(path), "__version__")
        if DEPTH[used] <= DEPTH[part_of(path)]
    ]
    assert upward == []


def test_only_one_part_knows_xml():
    knowing = {
        part_of(path) for path in MODULES for name in imports(path) if name.startswith(("lxml", "xml"))
    }
    assert knowing == {"pmml"}


def test_every_public_name_loads_and_no_module_shares_one():
    assert all(getattr(pmml_assoc, name).__name__ == name for name in pmml_assoc.__all__)
    assert not {path.stem for path in MODULES} & set(pmml_assoc.__all__)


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
