"""New products for each basket, by us and by FPGrowthModel.transform.

Both run on one local cluster, over the same cached frame. Each is timed from the fitted model to the
collected result, after a small run that starts the workers. The peer would take many minutes, so it gets
every tenth basket, and its time is scaled up.
"""

import time

import polars as pl

import pmml_assoc
from tests.cluster import cluster
from tests.support import CORPUS

from .timing import Row, Run, agree

MINING = {"minSupport": 0.00015, "minConfidence": 0.3}  # a little over 100k rules


def ours(fitted, frame):
    recommender = pmml_assoc.ItemRecommender(pmml_assoc.from_rules(fitted))
    return recommender.recommend_all(frame).selectExpr("bigint(transaction) as id", "item").toArrow()


def theirs(fitted, frame):
    return fitted.transform(frame).selectExpr("id", "explode(prediction) as item").toArrow()


def timed(recommend, fitted, frame):
    recommend(fitted, frame.where("id < 2000"))
    start = time.perf_counter()
    found = recommend(fitted, frame)
    return Run(time.perf_counter() - start, result=pl.DataFrame(found).sort("id", "item"))


def spark():
    from pyspark.ml.fpm import FPGrowth

    baskets = pl.read_lines(CORPUS / "data/retail.dat").to_series().str.extract_all(r"\d+")
    rows = baskets.to_frame("items").with_row_index("id").cast({"id": pl.Int64})
    with cluster({}) as session:
        frame = (
            session.createDataFrame(rows.to_arrow(compat_level=pl.CompatLevel.oldest()))
            .repartition(2)
            .cache()
        )
        fitted = FPGrowth(**MINING).fit(frame)
        rules = fitted.associationRules.cache().count()
        own, sampled = timed(ours, fitted, frame), timed(theirs, fitted, frame.where("id % 10 = 0"))
    agree(own.result.filter(pl.col("id") % 10 == 0).rows(), sampled.result.rows())
    other = Run(10 * sampled.seconds)
    workload = f"{rules:,} rules, {len(rows):,} baskets"
    yield Row("new products, on Spark", workload, own, "FPGrowthModel.transform", other, target=10)
