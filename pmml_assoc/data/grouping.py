"""Collecting the parts of some data as integers, so that each name and id is kept once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from ..int_sets import Ints, IntSets
from ..runtime.files import file_errors
from ..runtime.progress import advance

PARTITIONS = 256


class StringCodes:
    """Numbers texts as they come. Threads may share one."""

    def __init__(self) -> None:
        # Categories are forgotten as soon as no column has them.
        self._anchor = pl.Series([], dtype=pl.Categorical(pl.Categories.random()))
        self._highest = [-1]

    def codes(self, texts: pl.Series) -> Ints:
        """A missing text counts as an empty one."""
        codes = texts.fill_null("").cast(self._anchor.dtype).to_physical().to_numpy().view(np.int32)
        self._highest.append(int(codes.max(initial=-1)))
        return codes

    def texts(self) -> pl.Series:
        """The text of each code. Threads that meet a new text at once may leave a code unused."""
        codes = pl.int_range(max(self._highest) + 1, dtype=pl.UInt32, eager=True)
        return codes.cat.to(self._anchor.dtype, strict=False).cast(pl.String)


@dataclass(frozen=True)
class Part:
    """Rows of codes from a vocabulary, in any order and with repeats."""

    rows: IntSets
    ids: pl.Series | None = None


class BasketBuffer:
    """Parts, one after another or, if `grouped`, with the rows of each id made one."""

    def __init__(self, grouped: bool) -> None:
        self.size = 0
        self._parts = [Part(IntSets.of([]))]
        self._ids = StringCodes() if grouped else None
        self._owners, self._members = [np.empty(0, np.int32)], [np.empty(0, np.int32)]

    def add(self, part: Part) -> None:
        self.size += len(part.rows) + len(part.rows.members)
        if self._ids is None or part.ids is None:
            self._parts.append(part)
        else:
            self._owners.append(np.repeat(self._ids.codes(part.ids), part.rows.sizes).astype(np.int32))
            self._members.append(np.asarray(part.rows.members, np.int32))

    def take(self) -> Part:
        """All of it, in the order of first appearance. The pile is left empty."""
        if self._ids is None:
            parts, self._parts = self._parts, []
            ids = [part.ids for part in parts if part.ids is not None]
            return Part(IntSets.stack([part.rows for part in parts]), pl.concat(ids) if ids else None)
        texts, owners, members = (
            self._ids.texts(),
            np.concatenate(self._owners),
            np.concatenate(self._members),
        )
        self._owners, self._members, self._ids = [], [], None
        first = np.full(len(texts), len(owners), np.uint32)
        np.minimum.at(first, owners, np.arange(len(owners), dtype=np.uint32))
        order = np.argsort(first)[: np.count_nonzero(first < len(owners))]
        ranks = np.empty(len(texts), np.int32)
        ranks[order] = np.arange(len(order))
        owners = ranks[owners]
        return Part(IntSets.from_pairs(owners, members, len(order)), texts.gather(order))


def piled(parts: Iterable[Part], grouped: bool, limit: int | None) -> Iterator[tuple[Part, bool]]:
    """The parts joined into ones of about `limit` cells, each with whether it is the last."""
    pile = BasketBuffer(grouped)
    for part in parts:
        if limit is not None and pile.size >= limit:
            yield pile.take(), False
            pile = BasketBuffer(grouped)
        pile.add(part)
    yield pile.take(), True


def whole_transactions(parts: Iterable[Part], limit: int | None) -> Iterator[tuple[Part, bool]]:
    """The same for long data. Where that takes several piles, its rows are first sorted out on disk."""
    piles = piled(parts, True, limit)
    part, is_last = next(piles)
    if is_last:
        yield part, True
        return
    with TemporaryDirectory(prefix="pmml-assoc-") as folder:
        files: dict[int, list[Path]] = {}
        _spill(part, Path(folder), files)
        for part, _ in piles:
            _spill(part, Path(folder), files)
        del part
        yield from piled(_read_back(files), True, limit)


def _spill(part: Part, folder: Path, files: dict[int, list[Path]]) -> None:
    assert part.ids is not None
    partitions = (part.ids.hash() % PARTITIONS).cast(pl.UInt8)
    order = np.argsort(partitions.to_numpy(), kind="stable")
    for number, rows in enumerate(np.split(order, np.cumsum(np.bincount(partitions.to_numpy()))[:-1])):
        if len(rows):
            sets, paths = part.rows.take(rows), files.setdefault(number, [])
            frame = pl.DataFrame({"id": part.ids.gather(rows), "size": sets.sizes.astype(np.int32)})
            paths.append(path := folder / f"{number}-{len(paths)}")
            with file_errors("write to", folder):
                frame.write_ipc(path, compression="lz4", compat_level=pl.CompatLevel.oldest())
                path.with_suffix(".items").write_bytes(sets.members.tobytes())


def _read_back(files: dict[int, list[Path]]) -> Iterator[Part]:
    """Each partition as one part, so that no pile ends in the middle of it."""
    for done, number in enumerate(sorted(files), 1):
        frame = pl.concat(pl.read_ipc(path.read_bytes()) for path in files[number])
        members = np.concatenate(
            [np.fromfile(path.with_suffix(".items"), np.int32) for path in files[number]]
        )
        yield Part(IntSets.from_sizes(frame["size"].to_numpy(), members), frame["id"])
        advance("Grouping rows", done, len(files))
