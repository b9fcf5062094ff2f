"""The generated models give the same rules on Spark as for one row.

A Spark job takes a second, so the models are put side by side as the fields of one.
"""

import shutil
from itertools import cycle, islice
from os import environ

import polars as pl
import pytest

from pmml_assoc import Recommender, verify
from pmml_assoc.data.sources.spark_frames import collected
from tests.cluster import cluster
from tests.data.fields.generated import ROWS, SEEDS, Generator, ids_by_row, ids_for_one, model_of
from tests.support import FIXTURES, ROOT, need, need_module

pytestmark = pytest.mark.xdist_group("spark")


@pytest.fixture(scope="module")
def spark():
    need_module("pyspark")
    need(shutil.which("java") or environ.get("JAVA_HOME"), "Java")
    with cluster({"spark.executorEnv.PYTHONPATH": str(ROOT)}) as session:
        yield session


def on_spark(spark, frame):
    from pyspark.sql.pandas.types import from_arrow_schema

    schema = frame.to_arrow(compat_level=pl.CompatLevel.oldest()).schema
    return spark.createDataFrame(frame.rows(), from_arrow_schema(schema))  # PySpark 3.5 takes no Arrow table


def test_spark_agrees_on_every_generated_row_that_has_a_result(spark):
    fields, items = [], []
    rows, expected = [{} for _ in range(ROWS)], [set() for _ in range(ROWS)]
    for seed in SEEDS:
        case = Generator(seed).case(ROWS)
        recommender = Recommender(model_of(case.fields, case.items), algorithm="recommendation")
        scored = [(row, ids) for row in case.rows if (ids := ids_for_one(recommender, row)) is not None]
        if scored:
            fields += case.fields
            items += case.items
        for position, (row, ids) in enumerate(islice(cycle(scored), ROWS)):
            rows[position] |= row
            expected[position] |= ids
    frame = on_spark(spark, pl.DataFrame(rows, dict.fromkeys(rows[0], pl.String)))
    table = Recommender(model_of(fields, items), algorithm="recommendation").recommend_all(
        frame, layout="table"
    )
    assert ids_by_row(collected(table.select("transaction", "rule_id")), ROWS) == expected


def test_a_binned_model_verifies_from_raw_rows(spark):
    frame = on_spark(spark, pl.read_csv(FIXTURES / "fields/people.csv")).repartition(3)
    report = verify(FIXTURES / "fields/people-local.pmml", frame)
    assert [finding for finding in report if finding.severity != "note"] == []
