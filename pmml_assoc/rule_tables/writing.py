"""Tables written as CSV, JSON or Parquet, a frame at a time."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import polars as pl

from ..errors import UsageError, require_choice
from ..runtime.files import Writable, output
from ..runtime.threads import in_parallel

FORMULA_GUARD = "'"
"""Goes before a CSV cell that a spreadsheet would run, and before one that starts with the guard itself."""
_LOOKS_LIKE_FORMULA = r"^(\s*[=+\-@]|[\t\r'])"


def write_table(frames: Iterable[pl.DataFrame], target: Writable, format: str | None = None) -> None:
    """Write frames that share a schema as one table. The format defaults to the file name's."""
    format = format or table_format(target)
    if format is None:
        raise UsageError(f"cannot tell the format from the name: end it in .{', .'.join(_WRITERS)}")
    require_choice("format", format, _WRITERS)
    with output(target) as file:
        _WRITERS[format](frames, file)


def table_format(target: object) -> str | None:
    name = os.fspath(target).lower().removesuffix(".gz") if isinstance(target, str | os.PathLike) else ""
    return next((format for format in _WRITERS if name.endswith(f".{format}")), None)


def _csv(frames: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    def encoded(numbered: tuple[int, pl.DataFrame]) -> bytes:
        (number, frame), buffer = numbered, BytesIO()
        if not number:
            header = pl.DataFrame({"name": frame.columns}).select(_cell("name", pl.String()))
            header.transpose().write_csv(buffer, include_header=False)
        cells = frame.select(_cell(name, kind) for name, kind in frame.schema.items())
        cells.write_csv(buffer, include_header=False)
        return buffer.getvalue()

    file.writelines(in_parallel(encoded, enumerate(frames)))


def _cell(name: str, kind: pl.DataType) -> pl.Expr:
    column = pl.selectors.by_name(name).as_expr()
    if isinstance(kind, pl.List):
        encoded = pl.struct(v=column).struct.json_encode().str.strip_prefix('{"v":').str.strip_suffix("}")
        return pl.when(column.is_not_null()).then(encoded).alias(name)
    if isinstance(kind, pl.String | pl.Categorical | pl.Enum):
        return column.cast(pl.String).str.replace(_LOOKS_LIKE_FORMULA, FORMULA_GUARD + "${1}")
    return column


def unguarded(frame: pl.DataFrame) -> pl.DataFrame:
    """The cells of a CSV file as they were before it was written."""
    return frame.select(pl.all().str.replace(f"^{FORMULA_GUARD}{_LOOKS_LIKE_FORMULA[1:]}", "${1}"))


def _json(frames: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    file.write(b"[")
    for number, frame in enumerate(frame for frame in frames if frame.height):
        file.write((b"," if number else b"") + frame.write_json()[1:-1].encode())
    file.write(b"]\n")


def _json_lines(frames: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    file.writelines(frame.write_ndjson().encode() for frame in frames)


def _parquet(frames: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    # polars cannot append to a Parquet file, but it can stream many parts into one.
    with TemporaryDirectory() as folder:
        parts = []
        for number, frame in enumerate(frames):
            parts.append(Path(folder, f"{number}.parquet"))
            frame.write_parquet(parts[-1], compression="lz4")
        pl.scan_parquet(parts).sink_parquet(file)


_WRITERS: dict[str, Callable[[Iterable[pl.DataFrame], BinaryIO], None]] = {
    "csv": _csv,
    "json": _json,
    "jsonl": _json_lines,
    "parquet": _parquet,
}
