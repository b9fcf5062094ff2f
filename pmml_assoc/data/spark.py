"""A Spark DataFrame as transactions. The driver decides how to read it, and the executors do the reading.

Work travels pickled in the function that Spark is given. Spark broadcasts a function over a megabyte.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial, reduce
from operator import add, and_
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import polars as pl

from ..errors import DataError, PmmlAssocError
from ..model.item_names import keys
from .coded_transactions import CodedTransactions
from .layout.choice import decide
from .layout.reading import Reading
from .options import ReadOptions
from .sources.grid import Source
from .sources.objects import column_names
from .sources.spark_frames import collected, with_portable_types
from .sources.spark_frames import is_spark as is_spark

if TYPE_CHECKING:
    from ..model import AssociationModel


class _Distributed(Protocol):
    def mapInArrow(self, func: Any, schema: Any) -> Any: ...


SparkFrame = TypeVar("SparkFrame", bound=_Distributed)
Result = TypeVar("Result")

BATCH = 2_000_000
"""About how many cells make a batch. Every core of an executor holds one."""
_SAMPLE_ROWS = 20_000
_SAMPLE_CELLS = 2_000_000
_SAMPLE_VALUES = 1000
"""How many distinct values of a column are enough to tell whether it is true/false."""
_SUBTOTALS = 8
"""How many results reach the driver, however many partitions there are."""
_POSITION = "\0position"


def total(
    work: Callable[[CodedTransactions], Result], data: Any, model: AssociationModel, **options: Any
) -> Result:
    """The sum of `work` over all batches. Sums travel as tasks' results, so a retried task counts once."""
    from pyspark.sql.functions import spark_partition_id

    source = _SparkSource.of(data)
    reading = decide(source, ReadOptions.of(model, **options))
    job = pickle.dumps((reading, work))
    sums = source.rows(reading).mapInArrow(partial(_sum_of_partition, job), "sum binary")
    subtotals = sums.repartition(_SUBTOTALS, spark_partition_id()).mapInArrow(_sum_of_sums, "sum binary")
    # The sum starts from an empty batch, which brings the notes on the reading.
    start = work(replace(reading.apply(source.sample.clear()), notes=reading.notes))
    return reduce(add, _unpickled(row[0] for row in subtotals.collect()), start)


def table(
    work: Callable[[CodedTransactions], Iterable[pl.DataFrame]],
    data: Any,
    model: AssociationModel,
    **options: Any,
) -> Any:
    """A lazy DataFrame of what `work` gives for each batch. Its first column names the transaction."""
    from pyspark.sql.pandas.types import to_arrow_schema

    source = _SparkSource.of(data)
    reading = decide(source, ReadOptions.of(model, **options))
    no_transactions = reading.apply(source.sample.clear())
    schema = _spark_schema(pl.concat(work(no_transactions)))
    source.require_ids(reading)
    rows = source.rows(reading)
    if not reading.ids:  # only Spark can tell a row's position among all the partitions
        rows = _with_index(rows).selectExpr("index + 1", *rows.columns)
        reading = replace(reading, ids=(_POSITION,))
    job = pickle.dumps((reading, work))
    return rows.mapInArrow(partial(_tables_of_partition, job, to_arrow_schema(schema)), schema)


class _SparkSource(Source):
    def __init__(self, frame: Any, aliases: dict[str, str], sample: pl.DataFrame) -> None:
        super().__init__(None, sample)
        self.frame = frame
        self.aliases = aliases

    @classmethod
    def of(cls, frame: Any) -> _SparkSource:
        """Fetches the first rows as a sample."""
        if frame.isStreaming:
            raise DataError("this is a streaming DataFrame: work on each of its batches, in foreachBatch")
        # To Spark, Milk and milk are one column, and a dot or a backtick in a name is syntax.
        aliases = {name: f"c{position}" for position, name in enumerate(column_names(frame.columns))}
        frame = with_portable_types(frame.toDF(*aliases.values()))
        head = frame.limit(min(_SAMPLE_ROWS, _SAMPLE_CELLS // max(len(aliases), 1)))
        return cls(frame, aliases, _named(collected(head), aliases))

    def frames(self, reading: Reading) -> Iterator[pl.DataFrame]:
        """Only each column's distinct values, which show whether it is true/false. The rows stay in Spark."""
        if reading.layout != "table":
            return
        queries = [
            f"slice(collect_set({self.aliases[name]}), 1, {_SAMPLE_VALUES})" for name in reading.columns
        ]
        lists = _named(collected(self.frame.selectExpr(*queries)), reading.columns)
        columns = [column[0].alias(column.name) for column in lists]
        height = max(map(len, columns))
        yield pl.DataFrame([column.extend_constant(None, height - len(column)) for column in columns])

    def require_ids(self, reading: Reading) -> None:
        """Refuse a long row with no id now. In a lazy table, Spark would bury the error in a trace."""
        if reading.layout != "long":
            return
        lacks_id = " or ".join(f"nvl(trim(string({self.aliases[name]})), '') = ''" for name in reading.ids)
        rows = self.frame.where(lacks_id).select([self.aliases[name] for name in reading.columns])
        with _in_one_part():
            reading.apply(_named(collected(rows.limit(_SAMPLE_ROWS)), reading.columns))

    def rows(self, reading: Reading) -> Any:
        """The columns to read, with all the rows of a transaction next to each other in one partition."""
        rows = self.frame.select([self.aliases[name] for name in reading.columns])
        if reading.layout != "long":
            return rows
        if text_ids := [self.aliases[name] for name in reading.ids if self.sample[name].dtype == pl.String]:
            rows = rows.mapInArrow(partial(_with_clean_ids, text_ids), rows.schema)
        ids = [self.aliases[name] for name in reading.ids]
        return rows.repartition(*ids).sortWithinPartitions(*ids)


def _named(frame: pl.DataFrame, names: Iterable[str]) -> pl.DataFrame:
    return pl.DataFrame(dict(zip(names, frame, strict=True)))


def _with_index(rows: Any) -> Any:
    """The rows with a last column `index`, which counts them from 0."""
    from pyspark.sql.types import StructType

    if hasattr(type(rows), "zipWithIndex"):
        return rows.zipWithIndex("index")
    schema = StructType(list(rows.schema)).add("index", "long")  # before Spark 4.2, only an RDD can count
    return rows.rdd.zipWithIndex().map(lambda pair: (*pair[0], pair[1])).toDF(schema)


def _spark_schema(frame: pl.DataFrame) -> Any:
    from pyspark.sql.types import ArrayType, BooleanType, DoubleType, LongType, StringType, StructType

    def spark_type(kind: Any) -> Any:
        if isinstance(kind, pl.List):
            return ArrayType(spark_type(kind.inner))
        return {pl.Int64: LongType, pl.Float64: DoubleType, pl.Boolean: BooleanType}.get(kind, StringType)()

    schema = StructType()
    for name, kind in frame.schema.items():
        schema.add(name, spark_type(kind))
    return schema


@contextmanager
def _in_one_part() -> Iterator[None]:
    """A row's number in an error is only its number in that part."""
    try:
        yield
    except (DataError, pl.exceptions.PolarsError) as error:
        raise DataError(f"in one part of the DataFrame, {error.args[0]}") from None


def _arrow(frame: pl.DataFrame) -> Any:
    return frame.to_arrow(compat_level=pl.CompatLevel.oldest())


# The rest runs on the executors.

_load_job = lru_cache(maxsize=1)(pickle.loads)
"""A Python worker runs one task after another, and unpickles their common job once."""


def _with_clean_ids(names: list[str], parts: Iterable[Any]) -> Iterator[Any]:
    """Two spellings of one id must go to the same partition."""
    for part in parts:
        frame = pl.DataFrame(part)
        frame = frame.with_columns(keys(frame[name]) for name in names)
        yield from _arrow(frame).cast(part.schema).to_batches()


def _batches(reading: Reading, parts: Iterable[Any]) -> Iterator[CodedTransactions]:
    with _in_one_part():
        yield from (reading.apply(frame) for frame in _frames(reading, parts) if len(frame))


def _frames(reading: Reading, parts: Iterable[Any]) -> Iterator[pl.DataFrame]:
    """Spark's small Arrow batches, joined into frames of whole transactions."""
    held, size = [], 0
    for part in parts:
        held.append(pl.DataFrame(part, schema=reading.columns))
        size += max(part.nbytes // 8, part.num_rows * part.num_columns)
        if size >= BATCH:
            frame = pl.concat(held)
            held, size = [], 0
            if reading.layout == "long":  # the last transaction may go on in the next part
                ids = (frame[name].alias("") for name in reading.ids)  # polars takes ^a$ for a pattern
                is_last = reduce(and_, (column.eq_missing(column[-1:]) for column in ids))
                frame, held = frame.filter(~is_last), [frame.filter(is_last)]
            yield frame
    if held:
        yield pl.concat(held)


def _tables_of_partition(job: bytes, schema: Any, parts: Iterable[Any]) -> Iterator[Any]:
    reading, work = _load_job(job)
    for batch in _batches(reading, parts):
        for frame in work(batch):
            yield from _arrow(frame).cast(schema).to_batches()


def _sum_of_partition(job: bytes, parts: Iterable[Any]) -> Iterator[Any]:
    reading, work = _load_job(job)
    return _pickled_sum(map(work, _batches(reading, parts)))


def _sum_of_sums(parts: Iterable[Any]) -> Iterator[Any]:
    return _pickled_sum(_unpickled(cell.as_py() for part in parts for cell in part[0]))


def _pickled_sum(terms: Iterator[Any]) -> Iterator[Any]:
    """One row with the sum of the terms, or no row if there are none.

    A fault in the data travels as a result too, or Spark would retry it and then bury it in a trace.
    """
    import pyarrow  # type: ignore[import-untyped]

    try:
        first = next(terms, None)
        results = [] if first is None else [reduce(add, terms, first)]
    except PmmlAssocError as error:
        results = [error]
    yield pyarrow.record_batch({"sum": pyarrow.array(map(pickle.dumps, results), pyarrow.binary())})


def _unpickled(results: Iterable[bytes]) -> Iterator[Any]:
    for result in map(pickle.loads, results):
        if isinstance(result, PmmlAssocError):
            raise result
        yield result
