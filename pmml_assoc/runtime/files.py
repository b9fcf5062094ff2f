"""Bytes in and out: paths, streams and gzip, and output that appears whole or not at all."""

from __future__ import annotations

import gzip
import io
import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from ..errors import FileError, PmmlAssocError, UsageError
from .replacing import open_for_writing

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
                with file_errors("read", "<stdin>"):
                    return cls("<stdin>", sys.stdin.buffer.read())
            with file_errors("read", name[:200]):
                # Other libraries open a file only by a path that is Unicode.
                can_reopen = path.is_file() and is_unicode(str(path.absolute()))
                return cls(name, path.absolute() if can_reopen else path.read_bytes())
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


def is_unicode(text: str) -> bool:
    """False if it came from the system as bytes that are not UTF-8, which Python keeps as surrogates."""
    return text == text.encode(errors="replace").decode()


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
    written, read = _identity(target, sys.stdout), _identity(source, sys.stdin)
    if written is not None and written == read:
        raise UsageError(f"{target} is the {role} itself; write to another file")


def _identity(name: object, stream: TextIO) -> tuple[int, int] | None:
    """What all the paths to one regular file share. `-` is whatever is behind the `stream`."""
    if isinstance(name, str | os.PathLike):
        with suppress(OSError, ValueError):
            status = os.fstat(stream.fileno()) if name == "-" else Path(name).stat()
            return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
    return None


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
        name = os.fspath(target)
        with file_errors("write", name), open_for_writing(name) as file:
            if name.lower().endswith(".gz"):
                with gzip.GzipFile("", "wb", 6, file, mtime=0) as zipped:
                    yield cast(BinaryIO, zipped)
            else:
                yield file
