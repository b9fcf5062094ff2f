"""Programs that follow the manual of release 0.1.0 keep working."""

import re
from pathlib import Path

import pytest

from tests.examples import run_examples

TEXT = Path(__file__).with_name("examples.md").read_text(encoding="utf-8")
PAGES = dict(re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", TEXT, re.MULTILINE | re.DOTALL))


@pytest.mark.parametrize("page", PAGES)
def test_released_examples_run(page, run, tmp_path, monkeypatch):
    run_examples(PAGES[page], page, run, tmp_path, monkeypatch)
