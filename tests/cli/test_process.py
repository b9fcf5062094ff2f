"""The settings for a process of its own reach the command, and no program that embeds it."""

import gc
import subprocess
import sys

from tests.support import FIXTURES


def test_an_embedded_command_leaves_the_collector_alone(run):
    before = gc.get_threshold()
    assert run("validate", FIXTURES / "shop.pmml").exit_code == 0
    assert gc.get_threshold() == before


def test_the_command_collects_garbage_less_often():
    program = (
        "import atexit, gc; from pmml_assoc.cli import main; default = gc.get_threshold();"
        "atexit.register(lambda: print(gc.get_threshold() > default, gc.isenabled())); main(['--version'])"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "True True"
