"""Writing to a path so that no failure loses what was there."""

from __future__ import annotations

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def open_for_writing(name: str) -> AbstractContextManager[BinaryIO]:
    """A regular file is replaced once the block has ended well. A device or a pipe is written to."""
    if os.path.basename(name) in ("", "."):  # noqa: PTH119 (Path drops the slash that makes it a folder)
        raise IsADirectoryError(errno.EISDIR, "that names a folder; add a file's name")
    path = Path(name)
    try:
        old = path.stat()
    except FileNotFoundError:
        return _replacing(path.resolve(), None)
    if (descriptor := _descriptor_behind(path)) is not None:
        return os.fdopen(os.dup(descriptor), "wb")  # opening it anew would undo the shell's >>
    return _replacing(path.resolve(), old) if stat.S_ISREG(old.st_mode) else path.open("wb")


def _descriptor_behind(path: Path) -> int | None:
    """The open descriptor that a name such as /dev/stdout or /dev/fd/3 stands for, if any."""
    while path.parent.resolve() != Path("/dev/fd").resolve():
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    return int(path.name) if path.name.isdecimal() else None


@contextmanager
def _replacing(path: Path, old: os.stat_result | None) -> Iterator[BinaryIO]:
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if old is not None:
                _keep_owner(draft, old)
                shutil.copystat(path, draft)  # the mode, and any access control list
                os.utime(draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _keep_owner(draft: Path, old: os.stat_result) -> None:
    """Only root may give a file away. Anyone else may replace it only if its readers can still read it."""
    if not hasattr(os, "chown"):
        return
    for user, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError):
            os.chown(draft, user, group)
    new = draft.stat()
    group_reads = bool(old.st_mode & stat.S_IRGRP)
    owner_is_locked_out = new.st_uid != old.st_uid and not group_reads
    group_is_locked_out = new.st_gid != old.st_gid and group_reads
    if (owner_is_locked_out or group_is_locked_out) and not old.st_mode & stat.S_IROTH:
        raise PermissionError(
            errno.EPERM,
            "its owner or group could not read the new file; write it as them, or remove it first",
        )
