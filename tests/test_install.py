"""The project as users install it, run outside the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import FIXTURES, ROOT

pytestmark = pytest.mark.skipif(
    not os.environ.get("CI"), reason="installs from the network; set CI=true to run it"
)


@pytest.mark.parametrize("how", ["wheel", "git"])
def test_an_install_runs_the_main_job(how, tmp_path):
    def call(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    uv = [sys.executable, "-m", "uv"]
    source = f"git+{ROOT.as_uri()}"
    if how == "wheel":
        call("git", "clone", ROOT, "clone")
        call(*uv, "build", "--wheel", "--out-dir", "dist", "clone")
        shutil.rmtree(tmp_path / "clone")
        (source,) = (tmp_path / "dist").glob("*.whl")
    call(*uv, "venv", "--python", sys.executable, "env")
    call(*uv, "pip", "install", "--python", "env", source)
    call("env/bin/pmml-assoc", "fill", FIXTURES / "vendor.pmml", FIXTURES / "sales.csv", "-o", "true.pmml")
    assert "passed" in call("env/bin/pmml-assoc", "verify", "true.pmml", FIXTURES / "sales.csv")
