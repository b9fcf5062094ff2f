"""Every command that writes, in every format, when the writing cannot finish."""

import importlib.util
import os
from pathlib import Path

import pytest

from pmml_assoc.cli import main
from tests.cli.faults import run_with_fault
from tests.support import FIXTURES, need

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")

SHOP, VENDOR, SALES = (FIXTURES / name for name in ("shop.pmml", "vendor.pmml", "sales.csv"))
TABLES = ["csv", "csv.gz", "tsv", "json", "jsonl", "parquet", "xlsx"]
WRITERS = {
    "convert": ([SHOP], ["pmml", "pmml.gz", *TABLES]),
    "recommend": ([SHOP, SALES], TABLES),
    "fill": ([SHOP, SALES], ["pmml", "parquet"]),
    "mine": ([SALES], ["pmml", "csv"]),
    "report": ([SHOP, SALES], ["html"]),
    "evaluate": ([SHOP, SALES], ["csv", "parquet"]),
    "diff": ([SHOP, VENDOR], ["csv", "parquet"]),
}
CASES = [(command, suffix) for command, (_, suffixes) in WRITERS.items() for suffix in suffixes]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "temporary [files]").mkdir()
    return tmp_path


def fail_to_write(command, out, fault, folder):
    if command == "report":
        need(importlib.util.find_spec("plotly") and importlib.util.find_spec("jinja2"), "the report extra")
    return run_with_fault([command, *WRITERS[command][0], "-o", out], fault, folder)


def files_in(folder):
    return {path.name for path in folder.rglob("*")} - {"temporary [files]"}


def test_every_command_that_writes_is_tried():
    writing = {name for name, command in main.commands.items() if "out" in [p.name for p in command.params]}
    assert writing == WRITERS.keys()


@pytest.mark.parametrize(("fault", "expected"), [("full_disk", 2), ("SIGTERM", 143), ("SIGKILL", -9)])
@pytest.mark.parametrize(("command", "suffix"), CASES)
def test_the_old_file_survives(command, suffix, fault, expected, folder):
    out = folder / f"old.{suffix}"
    out.write_text("what was there")
    status, errors = fail_to_write(command, out, fault, folder)
    assert (status, out.read_text()) == (expected, "what was there"), errors
    assert "Traceback" not in errors
    assert ("File too large" in errors) == (fault == "full_disk")
    assert fault == "SIGKILL" or files_in(folder) == {out.name}


@pytest.mark.parametrize(("command", "suffix"), CASES)
def test_a_file_that_goes_to_a_closed_pipe_is_not_called_written(command, suffix, folder):
    out = folder / f"pipe.{suffix}"
    out.symlink_to("/dev/stdout")  # the name chooses the format
    status, errors = fail_to_write(command, out, "closed_pipe", folder)
    expected = 1 if command == "diff" else 141  # the models differ, and that verdict survives
    assert (status, files_in(folder)) == (expected, {out.name}), errors
    assert "wrote" not in errors
    assert "Traceback" not in errors


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("suffix", ["pmml", *TABLES])
def test_a_full_disk_is_named_as_the_cause(run, suffix, folder):
    (folder / f"full.{suffix}").symlink_to("/dev/full")
    result = run("convert", SHOP, "-o", folder / f"full.{suffix}")
    assert (result.exit_code, "No space left on device" in result.stderr) == (2, True)


@pytest.mark.parametrize(("fault", "expected"), [("SIGHUP", 129), ("SIGINT", 130), ("crash", 70)])
def test_other_ends_are_no_verdict_either(fault, expected, folder):
    status, errors = fail_to_write("convert", "new.parquet", fault, folder)
    assert (status, files_in(folder)) == (expected, set()), errors


@pytest.mark.parametrize(("model", "expected"), [(VENDOR, 1), (SHOP, 141)])
def test_a_failed_audit_survives_a_closed_pipe(model, expected, folder):
    need(importlib.util.find_spec("plotly") and importlib.util.find_spec("jinja2"), "the report extra")
    assert run_with_fault(["report", model, SALES, "-o", "-"], "closed_pipe", folder)[0] == expected
