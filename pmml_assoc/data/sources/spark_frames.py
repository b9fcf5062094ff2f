"""Bringing a Spark DataFrame to the driver, in any PySpark from 3.5."""

from typing import Any

import polars as pl


def is_spark(data: object) -> bool:
    return hasattr(type(data), "mapInArrow")


def collected(frame: Any) -> pl.DataFrame:
    """All of its rows."""
    import pyarrow  # type: ignore[import-untyped]
    from pyspark.sql.pandas.types import to_arrow_schema

    frame = with_portable_types(frame)
    if hasattr(type(frame), "toArrow"):
        return pl.DataFrame(frame.toArrow())
    batches = frame._collect_as_arrow()  # what toArrow is called in 3.5
    schema = None if batches else to_arrow_schema(frame.schema)
    return pl.DataFrame(pyarrow.Table.from_batches(batches, schema))


def with_portable_types(frame: Any) -> Any:
    """A column that cannot reach polars as it is, such as an interval of months, becomes text."""
    portable = [_is_portable(field) for field in frame.schema]
    if all(portable):
        return frame
    # Positions stand in for the names, in which a dot or a backtick would be syntax.
    names = [f"c{position}" for position in range(len(portable))]
    casts = [name if as_is else f"string({name})" for name, as_is in zip(names, portable, strict=True)]
    return frame.toDF(*names).selectExpr(*casts).toDF(*frame.columns)


def _is_portable(field: Any) -> bool:
    from pyspark.sql.pandas.types import to_arrow_type

    try:
        to_arrow_type(field.dataType)
    except TypeError:
        return False
    return "interval" not in field.dataType.simpleString()
