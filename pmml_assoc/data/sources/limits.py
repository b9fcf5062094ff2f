"""The limits on data, which keep a small file from filling the memory. docs/limits.md states them."""

from __future__ import annotations

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from ...errors import DataError
from ...runtime.files import Input

LONGEST_LINE = 16_000_000
"""In characters. A row whose quoted cells hold line breaks counts as one line."""
MOST_CELLS_IN_ROW = 1_000_000
MAX_INFLATION = 200
FREE_BYTES = 100_000_000
"""How much any compressed file may inflate to."""
MAX_EMPTINESS = 10
FREE_CELLS = 20_000_000
"""How many cells any table may have, however few of them are filled."""


def require_modest_inflation(compressed: int, inflated: int) -> None:
    if inflated > max(FREE_BYTES, MAX_INFLATION * compressed):
        raise DataError(
            f"it inflates over {MAX_INFLATION} times, which is the limit past {FREE_BYTES // 10**6} MB: "
            "unzip a file that you trust, or save it as plain CSV"
        )


def is_too_empty(rows: int, columns: int, filled: int) -> bool:
    """Whether a table would take far more memory than its content needs."""
    return rows * columns > max(FREE_CELLS, MAX_EMPTINESS * filled)


class _Inflating(io.RawIOBase):
    """Gzipped bytes as they inflate, up to the limit."""

    def __init__(self, compressed: BinaryIO) -> None:
        self._compressed = compressed
        self._inflated = gzip.GzipFile(fileobj=compressed, mode="rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._inflated.readinto(buffer)
        require_modest_inflation(self._compressed.tell(), self._inflated.tell())
        return size


@contextmanager
def opened(file: Input) -> Iterator[BinaryIO]:
    """The content of a file, gzipped or not."""
    with file.open_raw() as raw:
        yield io.BufferedReader(_Inflating(raw), 1 << 16) if file.is_gzip else raw


def first_bytes(file: Input) -> bytes:
    with opened(file) as stream:
        return stream.read(256)


def all_bytes(file: Input) -> bytes:
    with opened(file) as stream:
        return stream.read()
