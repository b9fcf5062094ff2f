"""Going through data several times, although its source may be readable only once."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Protocol, TypeVar

from ..data import spark
from ..data.coded_transactions import CodedTransactions
from ..data.loading import Data, batches
from ..model import AssociationModel
from ..runtime.files import file_errors

Sum = TypeVar("Sum")

KEPT_IN_MEMORY = 1 << 26
"""Coded baskets wait in memory up to this many bytes, and beyond that in a temporary file."""


class Passes(Protocol):
    def total(self, work: Callable[[CodedTransactions], Sum]) -> Sum:
        """Make one pass: the sum of `work` over all the batches."""


@contextmanager
def passes_over(data: Data, model: AssociationModel, **reading: Any) -> Iterator[Passes]:
    """Spark reads a DataFrame anew for each pass. Anything else is read once, and kept as item codes."""
    if spark.is_spark(data):
        yield _SparkPasses(data, model, reading)
        return
    with SpooledTemporaryFile(KEPT_IN_MEMORY) as file:
        yield _KeptPasses.of(batches(data, model, **reading), file)


@dataclass(frozen=True)
class _KeptPasses:
    file: IO[bytes]
    batch_count: int

    @classmethod
    def of(cls, parts: Iterable[CodedTransactions], file: IO[bytes]) -> _KeptPasses:
        batch_count = 0
        for batch in parts:
            with file_errors("write", "a temporary file"):
                pickle.dump(replace(batch, ids=None), file, pickle.HIGHEST_PROTOCOL)
            batch_count += 1
        return cls(file, batch_count)

    def total(self, work: Callable[[CodedTransactions], Sum]) -> Sum:
        self.file.seek(0)
        return reduce(add, (work(pickle.load(self.file)) for _ in range(self.batch_count)))


@dataclass(frozen=True)
class _SparkPasses:
    frame: Any
    model: AssociationModel
    reading: dict[str, Any]

    def total(self, work: Callable[[CodedTransactions], Sum]) -> Sum:
        return spark.total(work, self.frame, self.model, **self.reading)
