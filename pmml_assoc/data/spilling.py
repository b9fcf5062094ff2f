"""Grouping long data that does not fit in memory, through a temporary folder."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from ..files import file_errors
from ..progress import advance
from .cells import Cells
from .reading import Reading

_PARTITIONS = 256
_SPILT = Reading("long", ("id",), ("name",))


def regrouped(loads: Iterable[list[Cells]]) -> Iterator[Cells]:
    """The same cells, in parts that each hold the whole of their transactions."""
    with file_errors("write to", "the temporary folder"), TemporaryDirectory(prefix="pmml-assoc-") as folder:
        files: dict[int, list[Path]] = {}
        for number, load in enumerate(loads):
            rows = pl.concat(map(_rows, load))
            load.clear()
            for (part,), frame in rows.partition_by("part", include_key=False, as_dict=True).items():
                files.setdefault(part, []).append(path := Path(folder, f"{part}-{number}"))
                frame.write_ipc(path, compression="lz4", compat_level=pl.CompatLevel.oldest())
        for done, part in enumerate(sorted(files)):
            advance("Grouping rows", done, len(files))
            yield _SPILT.extract(pl.concat(pl.read_ipc(path.read_bytes()) for path in files[part]))
            for path in files[part]:
                path.unlink()


def _rows(cells: Cells) -> pl.DataFrame:
    assert cells.ids is not None
    runs = pl.DataFrame({"id": cells.ids, "part": (cells.ids.hash() % _PARTITIONS).cast(pl.UInt8)})
    return runs[cells.rows.owners].with_columns(cells.names["name"].gather(cells.rows.members))
