"""Runs the Python and shell examples of one page of the manual."""

import re
import shlex
import shutil

from tests.support import FIXTURES, need

BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_examples(markdown, name, run, folder, monkeypatch):
    """Run them beside a copy of the fixtures. A command exits with 0, unless it says `# exits 1`."""
    shutil.copytree(FIXTURES, folder / "fixtures")
    monkeypatch.chdir(folder)
    names = {}
    for language, code in BLOCK.findall(markdown):
        if language == "python":
            try:
                exec(compile(code, name, "exec"), names)
            except ModuleNotFoundError as error:
                need(False, f"the package {error.name}")
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if line.startswith("pmml-assoc "):
                result = run(*shlex.split(line, comments=True)[1:])
                if "[report]" in result.stderr:
                    need(False, "the report extra")
                assert result.exit_code == line.endswith("# exits 1"), f"{line}\n{result.output}"
