import os
import subprocess
import sys
from pathlib import Path

import pytest

from pmml_assoc import AssociationModel, AssociationRule, to_bytes
from tests.support import FIXTURES

SHOP = FIXTURES / "shop.pmml"
VENDOR = FIXTURES / "vendor.pmml"
SALES = FIXTURES / "sales.csv"


def process(*arguments, **options):
    command = [sys.executable, "-m", "pmml_assoc", *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(("validate", SHOP), 0), (("verify", VENDOR, SALES), 1), (("show", SHOP, "--format", "csv"), 0)],
)
def test_a_closed_pipe_changes_no_verdict(arguments, status):
    reader, writer = os.pipe()
    os.close(reader)
    result = process(*arguments, stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (status, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output():
    with Path("/dev/full").open("w") as full:
        result = process("validate", SHOP, "--format", "json", stdout=full)
    assert (result.returncode, result.stderr) == (
        2,
        "error: cannot write <stdout>: No space left on device\n",
    )


def test_a_terminal_that_lacks_a_character():
    model = to_bytes(
        AssociationModel([AssociationRule(["茶"], ["b"], 0.5, 1)], number_of_transactions=2)
    ).decode()
    narrow = os.environ | {"PYTHONIOENCODING": "latin-1"}
    assert (
        r"{\u8336}"
        in process("show", "-", input=model, encoding="utf-8", stdout=subprocess.PIPE, env=narrow).stdout
    )


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
@pytest.mark.parametrize(
    ("arguments", "closing", "status"),
    [
        (("show", SHOP), ">&-", 2),
        (("convert", SHOP, "-o", "-"), ">&-", 2),
        (("verify", VENDOR, SALES), ">&-", 1),
        (("verify", VENDOR, SALES), "2>&-", 1),
        (("show", SHOP, SALES), "2>&-", 0),
        (("validate", "-"), "<&-", 2),
    ],
)
def test_a_stream_that_is_closed_from_the_start(arguments, closing, status):
    command = ["sh", "-c", f'"$@" {closing}', "sh", sys.executable, "-m", "pmml_assoc", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, "Traceback" in result.stderr) == (status, False)
