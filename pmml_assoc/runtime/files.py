"""Bytes in and out: paths, streams and gzip, and output that appears whole or not at all."""

from __future__ import annotations

import gzip
import io
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, cast

from ..errors import FileError, PmmlAssocError, UsageError

PathLike = str | os.PathLike[str]
Readable = PathLike | bytes | BinaryIO
Writable = PathLike | BinaryIO


@contextmanager
def file_errors(action: str, name: object) -> Iterator[None]:
    """Turn what the system says about a file into a FileError that names it."""
    try:
        yield
    except (PmmlAssocError, BrokenPipeError):
        raise
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(f"cannot {action} {name}: {getattr(error, 'strerror', None) or error}") from error


@dataclass(frozen=True)
class Input:
    """Something that can be read more than once: a regular file, or the bytes of anything else."""

    name: str | None
    content: Path | bytes = field(repr=False)

    @classmethod
    def of(cls, source: Readable | Input) -> Input:
        if isinstance(source, Input):
            return source
        if isinstance(source, bytes | bytearray | memoryview):
            return cls(None, bytes(source))
        if isinstance(source, str | os.PathLike):
            name, path = os.fspath(source), Path(source)
            if name.lstrip().startswith(("<?xml", "<PMML")):
                raise UsageError("text is taken as a path; give a document as bytes, with text.encode()")
            if name == "-":
                return cls("<stdin>", sys.stdin.buffer.read())
            with file_errors("read", name[:200]):
                return cls(name, path.absolute() if path.is_file() else path.read_bytes())
        if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
            raise UsageError(f"expected a path, bytes or a binary file, not {type(source).__name__}")
        label = getattr(source, "name", None)
        return cls(label if isinstance(label, str) else None, source.read())

    @property
    def size(self) -> int:
        """The size as stored, so compressed if it is."""
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def open_raw(self) -> BinaryIO:
        return io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open("rb")

    @property
    def is_gzip(self) -> bool:
        with self.open_raw() as file:
            return file.read(2) == b"\x1f\x8b"

    def open(self) -> BinaryIO:
        """The content, decompressed."""
        if not self.is_gzip:
            return self.open_raw()
        return cast(BinaryIO, gzip.open(self.content if isinstance(self.content, Path) else self.open_raw()))


def is_file(source: object) -> bool:
    """Whether it is given as a path, bytes or an open file, rather than as a frame or other objects."""
    if isinstance(source, str | os.PathLike | bytes | Input):
        return True
    # A frame may have a column called `read`, and a Spark model has a class method of that name.
    read = getattr(source, "read", None)
    is_class_method = isinstance(getattr(read, "__self__", None), type)
    return callable(read) and not is_class_method


def refuse_overwrite(target: object, role: str, source: object) -> None:
    """For a result that could not stand in for the file that it was made from."""
    paths = [Path(each) for each in (target, source) if isinstance(each, str | os.PathLike)]
    if len(paths) == 2 and all(map(os.path.isfile, paths)) and paths[0].samefile(paths[1]):
        raise UsageError(f"{target} is the {role} itself; write to another file")


@contextmanager
def output(target: Writable) -> Iterator[BinaryIO]:
    """A stream to `target`, gzipped for `.gz`. A file appears only once the block has ended well."""
    if not isinstance(target, str | os.PathLike):
        if isinstance(target, io.TextIOBase) or not hasattr(target, "write"):
            raise UsageError(f"expected a path or a binary file, not {type(target).__name__}")
        yield target
    elif os.fspath(target) == "-":
        with file_errors("write", "<stdout>"):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    else:
        path = Path(target)
        with file_errors("write", path), _replacing(path) as file:
            if path.suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", 6, file, mtime=0) as zipped:
                    yield cast(BinaryIO, zipped)
            else:
                yield file


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():  # a device or a pipe is written to, never replaced
        with path.open("wb") as device:
            yield device
        return
    path = path.resolve()
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
