"""Runs the examples of one page of the manual, in order, beside a copy of the fixtures.

    ```python            runs, and shares its names with the page's later blocks
    ```output            is what the Python block before it prints
    ```python FILE.py    is saved under that name
    ```sh                its pmml-assoc commands run
    ```console           each `$ command` runs, and prints the lines below it

A command exits with 0, unless it ends in a comment such as `# exits 1`. In what is shown as printed, `...`
stands for any text, and long lines may be wrapped.
"""

import contextlib
import doctest
import io
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import FIXTURES, need

BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^```(python|output|sh|console)(?: (\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_examples(markdown, name, run, folder, monkeypatch):
    shutil.copytree(FIXTURES, folder / "fixtures")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("COLUMNS", "300")  # or tables would be fitted to the terminal that runs the tests
    names, printed = {}, ""
    for language, file_name, text in EXAMPLE.findall(markdown):
        if file_name:
            Path(file_name).write_text(text, encoding="utf-8")
        elif language == "python":
            printed = run_python(compile(text, name, "exec"), names)
        elif language == "output":
            assert_shown(text, printed)
        elif language == "sh":
            for line in re.findall(r"^pmml-assoc .*", one_line_each(text), re.MULTILINE):
                run_command(line, run)
        else:
            for command in re.split(r"^\$ ", one_line_each(text), flags=re.MULTILINE)[1:]:
                line, _, shown = command.partition("\n")
                assert_shown(shown, run_command(line, run))


def one_line_each(commands):
    return commands.replace("\\\n", " ")


def run_python(code, names):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            exec(code, names)
        except ModuleNotFoundError as error:
            need(False, f"the package {error.name}")
    return printed.getvalue()


def run_command(line, run):
    """What it prints, on both streams. Any program but ours is a Python module, such as pytest."""
    program, *arguments = shlex.split(line, comments=True)
    if program == "pmml-assoc":
        result = run(*arguments)
        need("[report]" not in result.stderr, "the report extra")
        status, printed = result.exit_code, result.output
    else:
        command = [sys.executable, "-m", program, *arguments]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        status, printed = done.returncode, done.stdout
    stated = re.search(r"# exits (\d+)$", line)
    assert status == (int(stated[1]) if stated else 0), f"{line}\n{printed}"
    return printed


def assert_shown(shown, printed):
    agree = doctest.OutputChecker().check_output(
        shown, printed, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    )
    assert agree, f"the page shows:\n{shown}\nbut it prints:\n{printed}"
