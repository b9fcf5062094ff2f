"""What tests need from outside the project. A newcomer's run skips without it; CI fails."""

import importlib
import importlib.util
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
CORPUS = Path(os.environ.get("PMML_ASSOC_CORPUS", ROOT.parent / "shared" / "corpus"))


def need(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def need_module(name):
    need(importlib.util.find_spec(name.partition(".")[0]), f"the package {name}")
    return importlib.import_module(name)
