"""`write_rules`, and any other table, written as CSV, JSON or Parquet a frame at a time."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import polars as pl

from ..errors import UsageError, require_choice
from ..pmml.reading.document import ModelLike, as_model
from ..runtime.files import Writable, output
from ..runtime.threads import in_parallel

FORMULA_GUARD = "'"
"""Goes before a CSV cell that a spreadsheet would run, and before one that starts with the guard itself."""
_NEEDS_GUARD = r"(\s*[=+\-@]|[\t\r'])"
"""How such a cell starts."""


def write_rules(
    model: ModelLike, target: Writable, *, itemsets: bool = False, format: str | None = None
) -> None:
    """Save the rules, or the itemsets, as a table that `from_rules` reads back.

    `format` is csv, json, jsonl or parquet, and defaults to the file name's.
    """
    model = as_model(model)
    has_only_itemsets = bool(model.itemsets) and not model.rules
    frame = model.to_frame(itemsets=itemsets or has_only_itemsets)
    n = pl.lit(model.number_of_transactions or None, pl.Int64)
    write_table([frame.with_columns(number_of_transactions=n)], target, format)


def write_table(frames: Iterable[pl.DataFrame], target: Writable, format: str | None = None) -> None:
    """Write frames that share a schema as one table. The format defaults to the file name's."""
    format = format or table_format(target)
    if format is None:
        raise UsageError(f"cannot tell the format from the name: end it in .{', .'.join(_WRITERS)}")
    require_choice("format", format, _WRITERS)
    with output(target) as file:
        _WRITERS[format](frames, file)


def table_format(target: object) -> str | None:
    """The format that a file's name stands for, if any."""
    name = os.fspath(target).lower().removesuffix(".gz") if isinstance(target, str | os.PathLike) else ""
    return next((format for format in _WRITERS if name.endswith(f".{format}")), None)


def _csv(frames: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    def encoded(numbered: tuple[int, pl.DataFrame]) -> bytes:
        number, frame = numbered
        buffer = BytesIO()
        if number == 0:  # column names can be users' text too, so they are guarded like cells
            header = pl.DataFrame({"name": frame.columns}).select(_csv_cells("name", pl.String()))
            header.transpose().write_csv(buffer, include_header=False)
        cells = frame.select(_csv_cells(name, kind) for name, kind in frame.schema.items())
        cells.write_csv(buffer, include_header=False)
        return buffer.getvalue()

    file.writelines(in_parallel(encoded, enumerate(frames)))


def _csv_cells(name: str, kind: pl.DataType) -> pl.Expr:
    """A column as CSV can hold it: lists as JSON arrays, and text that no spreadsheet will run."""
    column = pl.selectors.by_name(name).as_expr()
    if isinstance(kind, pl.List):
        # polars encodes only structs as JSON, so the list is wrapped in one and unwrapped as text.
        encoded = pl.struct(v=column).struct.json_encode().str.strip_prefix('{"v":').str.strip_suffix("}")
        return pl.when(column.is_not_null()).then(encoded).alias(name)
    if isinstance(kind, pl.String | pl.Categorical | pl.Enum):
        return column.cast(pl.String).str.replace(f"^{_NEEDS_GUARD}", FORMULA_GUARD + "${1}")
    return column


def unguarded(frame: pl.DataFrame) -> pl.DataFrame:
    """The cells of a CSV file as they were before it was written."""
    return frame.select(pl.all().str.replace(f"^{FORMULA_GUARD}{_NEEDS_GUARD}", "${1}"))


def _json(frames: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    file.write(b"[")
    for number, frame in enumerate(frame for frame in frames if frame.height):
        if number > 0:
            file.write(b",")
        file.write(frame.write_json()[1:-1].encode())  # the rows, without their own brackets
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
