"""Parquet files."""

import re

import polars as pl

from ...runtime.files import Input
from .limits import all_bytes, first_bytes


def is_parquet(file: Input) -> bool:
    """Text can start with the same four letters, but no control character follows them there."""
    return re.match(rb"(?s)PAR1.{0,16}[\0-\x08\x0e-\x1f]", first_bytes(file)) is not None


def scan_parquet(file: Input) -> pl.LazyFrame:
    content = all_bytes(file) if file.is_gzip else file.content
    return pl.scan_parquet(content, glob=False, hive_partitioning=False)
