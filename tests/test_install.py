"""The project as users install it."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.examples import BLOCK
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


def test_the_readme_followed_literally_in_a_fresh_clone(tmp_path):
    def call(*command):
        return subprocess.run(command, cwd=tmp_path, env=bare, capture_output=True, text=True)

    bare = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path], check=True)
    for language, code in BLOCK.findall((tmp_path / "README.md").read_text(encoding="utf-8")):
        if language == "python":
            done = call(".venv/bin/python", "-c", code)
            assert done.returncode == 0, done.stderr
            continue
        for line in code.splitlines():
            if "pytest" in line:  # the command that is running this test
                continue
            activate = "source .venv/bin/activate && " if (tmp_path / ".venv").exists() else ""
            done = call("bash", "-c", activate + line)
            assert done.returncode == line.endswith("# exits 1"), f"{line}\n{done.stderr}"
    assert "passed" in call(".venv/bin/python", "-m", "pmml_assoc", "validate", "fixtures/shop.pmml").stdout
