import os
import stat
import subprocess
import sys

import pytest

from pmml_assoc import FileError
from pmml_assoc.runtime.files import output

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs owners and links")
as_root = pytest.mark.skipif(os.name == "posix" and os.geteuid() != 0, reason="needs root")


def save(target):
    with output(target) as file:
        file.write(b"new\n")


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_standard_output_is_appended_to(tmp_path, name):
    log = tmp_path / "log"
    log.write_text("old\n")
    code = f"from pmml_assoc.runtime.files import output\nwith output({name!r}) as file: file.write(b'new')"
    with log.open("a") as stream:
        subprocess.run([sys.executable, "-c", code], stdout=stream, check=True)
    assert log.read_text() == "old\nnew"


@pytest.mark.parametrize("name", ["missing/", "missing/.", "loop", "loop/file", "missing/file"])
def test_what_cannot_be_a_file_is_refused(tmp_path, name):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(FileError, match="cannot write"):
        save(f"{tmp_path}/{name}")
    assert [path.name for path in tmp_path.iterdir()] == ["loop"]


@as_root
def test_a_replaced_file_keeps_its_owner_and_mode_but_not_its_time(tmp_path):
    path, link = tmp_path / "model", tmp_path / "link"
    path.write_text("old")
    os.chown(path, 1234, 5678)
    os.utime(path, (0, 0))
    path.chmod(0o640)
    link.symlink_to(path)
    save(link)
    new = path.stat()
    assert (new.st_uid, new.st_gid, stat.S_IMODE(new.st_mode)) == (1234, 5678, 0o640)
    assert (path.read_text(), link.is_symlink(), new.st_mtime > 0) == ("new\n", True, True)


@as_root
@pytest.mark.parametrize(("mode", "text"), [(0o600, "old"), (0o640, "old"), (0o644, "new\n")])
def test_nobody_is_locked_out_of_their_file(tmp_path, monkeypatch, mode, text):
    def as_an_ordinary_user(*arguments):
        raise PermissionError

    path = tmp_path / "model"
    path.write_text("old")
    os.chown(path, 1234, 5678)
    path.chmod(mode)
    monkeypatch.setattr(os, "chown", as_an_ordinary_user)
    if text == "old":
        with pytest.raises(FileError, match="could not read the new file"):
            save(path)
    else:
        save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == (text, [path])
