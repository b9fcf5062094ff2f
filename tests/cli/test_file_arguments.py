import os
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from tests.support import FIXTURES

SHOP = FIXTURES / "shop.pmml"
SALES = FIXTURES / "sales.csv"


@pytest.mark.parametrize("command", [("fill", SHOP), ("convert", SHOP), ("mine",), ("recommend", SHOP)])
def test_the_data_is_never_written_over(run, tmp_path, command):
    data = tmp_path / "sales.csv"
    data.write_bytes(SALES.read_bytes())
    assert run(*command, data, "-o", data).exit_code == 2
    assert data.read_bytes() == SALES.read_bytes()


def test_standard_input_twice(run):
    assert "only once" in run("verify", "-", "-", input=SHOP.read_bytes()).stderr


@pytest.mark.parametrize("data", ["", "s*.csv", "**/*.csv"])
@pytest.mark.parametrize("command", [("mine",), ("recommend", SHOP)])
def test_nor_is_a_file_of_a_folder_or_a_glob(run, tmp_path, command, data):
    member = Path(shutil.copy(SALES, tmp_path))
    result = run(*command, tmp_path / data, "-o", member)
    assert (result.exit_code, "is the data itself" in result.stderr) == (2, True)
    assert member.read_bytes() == SALES.read_bytes()


def test_nor_is_the_file_behind_standard_input(tmp_path):
    data = Path(shutil.copy(SALES, tmp_path))
    with data.open() as stream:
        result = subprocess.run([sys.executable, "-m", "pmml_assoc", "mine", "-", "-o", data], stdin=stream)
    assert (result.returncode, data.read_bytes()) == (2, SALES.read_bytes())


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any bytes")
def test_names_of_files_need_not_be_utf8(run, tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    folder.mkdir()
    data, model = shutil.copy(SALES, folder / f"{folder.name}.csv"), tmp_path / f"{folder.name}.pmml"
    assert run("mine", folder, "-o", model).exit_code == 0
    for command in ("verify", "show", "recommend", "evaluate"):
        assert run(command, model, data, "--format", "json").exit_code == 0
    assert run("convert", model, "-o", folder / "rules.parquet").exit_code == 0
    assert run("convert", folder / "rules.parquet", data, "-o", model).exit_code == 0


@pytest.mark.parametrize("option", ["--basket", "--id-column", "--model"])
def test_other_arguments_must_be(run, option):
    result = run("recommend", SHOP, "--basket", "jam", option, "caf\udce9")
    assert (result.exit_code, "is not UTF-8" in result.stderr) == (2, True)


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_loop_of_links(run, tmp_path):
    loop = tmp_path / "loop"
    loop.symlink_to("loop")
    for arguments in [(loop, SALES), (SHOP, loop), (SHOP, tmp_path), (SHOP, tmp_path / "l*")]:
        result = run("verify", *arguments)
        assert (result.exit_code, "symbolic links" in result.stderr) == (2, True)


def test_click_is_told_to_leave_globs_alone_on_windows(run, monkeypatch):
    told = {}
    monkeypatch.setattr(click.Group, "main", lambda self, *args, **options: told.update(options))
    run("--help")
    assert told["windows_expand_args"] is False
