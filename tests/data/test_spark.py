import os
import random
import shutil
from itertools import combinations
from pathlib import Path

import polars as pl
import pytest

import pmml_assoc
from pmml_assoc import DataError, ItemRecommender, Recommender, from_rules
from pmml_assoc.data import spark as adapter
from pmml_assoc.data.layout.layouts import LongRows
from pmml_assoc.data.sources.spark_frames import collected
from tests import oracle
from tests.cluster import cluster
from tests.support import FIXTURES, ROOT, need, need_module

pytestmark = pytest.mark.xdist_group("spark")

SHOP = pmml_assoc.read(FIXTURES / "shop.pmml")
BASKETS = [*map(sorted, oracle.long_baskets(FIXTURES / "sales.csv")), []]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    """The executors import a copy of the package, and have nowhere to keep compiled code."""
    need_module("pyspark")
    need(shutil.which("java") or os.environ.get("JAVA_HOME"), "Java")
    copy = tmp_path_factory.mktemp("installed") / "pmml_assoc"
    shutil.copytree(ROOT / "pmml_assoc", copy, ignore=shutil.ignore_patterns("__pycache__"))
    for module in list(copy.rglob("__init__.py")):  # unlike permissions, a file in the way stops root too
        module.with_name("__pycache__").touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), copy / "__pycache__/nowhere")
    variables = nowhere | {"PYTHONPATH": copy.parent}
    settings = {f"spark.executorEnv.{name}": str(value) for name, value in variables.items()}
    settings["spark.sql.adaptive.enabled"] = False  # it would merge the partitions
    with cluster(settings) as session:
        yield session


def scattered(spark, frame, partitions=3):
    """The rows in order, with empty partitions before, between and after them."""
    types = {pl.String: "string", pl.Int32: "int", pl.Int64: "long", pl.Boolean: "boolean"}
    types[pl.List(pl.String)] = "array<string>"
    schema = ", ".join(f"`{name}` {types[kind]}" for name, kind in frame.schema.items())
    rows, size = [tuple(row) for row in frame.iter_rows()], -(-len(frame) // partitions)
    parts = [[], *(part for start in range(0, len(rows), size) for part in (rows[start : start + size], []))]
    return spark.createDataFrame(spark.sparkContext.parallelize(parts, len(parts)).flatMap(iter), schema)


def assert_same_as_in_memory(model, distributed, frame):
    assert pmml_assoc.verify(model, distributed).findings == pmml_assoc.verify(model, frame).findings
    recommender = Recommender(model, top=2)
    found, expected = (
        collected(recommender.recommend_all(distributed)),
        recommender.recommend_all(frame),
    )
    assert len(expected)
    assert found.sort("transaction", "rank").equals(expected.sort("transaction", "rank"))


def test_a_list_column_without_ids(spark):
    frame = pl.DataFrame({"items": [*BASKETS, None]})
    assert_same_as_in_memory(SHOP, scattered(spark, frame), frame)


def test_long_rows_whose_transactions_span_partitions(spark):
    rows = [(f"{' ' * (place % 2)}r{n}", item) for n, b in enumerate(BASKETS) for place, item in enumerate(b)]
    random.Random(0).shuffle(rows)
    frame = pl.DataFrame(rows + rows[:9], ["Receipt No.", "product"], orient="row")
    distributed = scattered(spark, frame)
    assert_same_as_in_memory(SHOP, distributed, frame)
    assert pmml_assoc.fill(SHOP, distributed) == pmml_assoc.fill(SHOP, BASKETS[:-1])


def test_a_table(spark):
    frame = pl.read_csv(FIXTURES / "table.csv").with_columns(
        pl.col("jam").cast(pl.Int32),
        pl.col("tea").cast(pl.String),
        area=pl.Series(["urban", "rural", None, "urban"] * 5),
        id=pl.int_range(100, 120),
    )
    pairs = [(["area=urban", "bread"], ["butter"]), (["butter"], ["area=rural"])]
    distributed = scattered(spark, frame, 2)
    model = from_rules(pairs, distributed)
    assert model == from_rules(pairs, frame)
    assert_same_as_in_memory(model, distributed, frame)


def test_a_task_that_fails_once_counts_once(spark, tmp_path):
    def failing_after_its_rows(parts):
        import os

        from pyspark import TaskContext

        import pmml_assoc

        yield from parts
        task = TaskContext.get()
        (tmp_path / f"{task.partitionId()}-{task.attemptNumber()}").write_text(
            f"{os.getpid()} {pmml_assoc.__file__}"
        )
        if (task.partitionId(), task.attemptNumber()) == (1, 0):
            raise OSError("a disk has failed")

    # More rows than the driver samples, and enough itemsets that the executors need the compiler.
    pick, names = random.Random(0), list("abcdefghijklmnopqrst")
    many = pl.DataFrame({"items": [pick.sample(names, 12) for _ in range(24_000)]})
    model = pmml_assoc.AssociationModel(itemsets=combinations(names, 6))
    many.write_parquet(tmp_path / "many.parquet")
    distributed = spark.read.parquet(str(tmp_path / "many.parquet")).repartition(2)
    distributed = distributed.mapInArrow(failing_after_its_rows, distributed.schema)
    assert pmml_assoc.fill(model, distributed) == pmml_assoc.fill(model, many)
    assert {path.name for path in tmp_path.glob("?-?")} == {"0-0", "1-0", "1-1"}
    process, source = (tmp_path / "1-1").read_text().split(" ", 1)
    assert int(process) != os.getpid()
    assert Path(source).with_name("__pycache__").is_file()


def test_faults_in_the_data_are_plain_errors(spark):
    with pytest.raises(DataError, match="has no 'receipt'"):
        pmml_assoc.verify(
            SHOP, spark.createDataFrame([(1, "milk"), (None, "tea")], "receipt int, item string")
        )
    with pytest.raises(DataError, match="no transactions"):
        pmml_assoc.verify(SHOP, spark.createDataFrame([], "items array<string>"))


def test_a_null_id_is_refused_before_the_table_is_computed(spark):
    rows = spark.range(30_000).selectExpr("nullif(id div 3, 9000) as receipt", "string(id % 3) as item")
    with pytest.raises(DataError, match="has no 'receipt'"):
        Recommender(SHOP).recommend_all(rows, id_column="receipt", item_column="item")


def test_unused_columns_of_any_type(spark):
    frame = pl.read_csv(FIXTURES / "sales.csv").select("receipt", "product")
    intervals = ["interval 1 month as a", "interval 2 days as b"]
    if spark.version >= "4":  # PySpark 3.5 cannot even list the columns of a frame that has one of these
        intervals.append("make_interval(1, 1, 1, 1) as c")
    distributed = scattered(spark, frame).selectExpr("*", *intervals)
    columns = {"id_column": "receipt", "item_column": "product"}
    assert pmml_assoc.fill(SHOP, distributed, **columns) == pmml_assoc.fill(SHOP, frame)
    assert pmml_assoc.mine(distributed, **columns).rules == pmml_assoc.mine(frame).rules


def test_a_fitted_fpgrowth_model_exports_with_true_numbers(spark, corpus, jpmml, tmp_path, run):
    from pyspark.ml.fpm import FPGrowth

    groceries = corpus / "data/groceries.csv"
    frame = pl.DataFrame({"basket": list(pmml_assoc.read_transactions(groceries))}).with_row_index("id")
    distributed = spark.createDataFrame(frame.rows(), "id long, basket array<string>").repartition(2).cache()
    fitted = FPGrowth(itemsCol="basket", minSupport=0.005, minConfidence=0.3).fit(distributed)
    model, out = from_rules(fitted, distributed), tmp_path / "spark.pmml"
    assert len(model.rules) > 400
    assert from_rules(fitted).rules.table.drop("lift").equals(model.rules.table.drop("lift"))
    pmml_assoc.write(model, out)
    assert run("validate", out, "--strict").exit_code == 0
    assert run("verify", out, groceries, "--strict").exit_code == 0
    best = Recommender(model, top=1).recommend(["curd", "yogurt"])[0]
    assert jpmml.evaluate(jpmml.load(out), {"item": ["curd", "yogurt"]})["rule_id_1"] == best.id

    ours = ItemRecommender(model).recommend_all(distributed).selectExpr("int(transaction)", "item")
    theirs = fitted.transform(distributed).selectExpr("id", "explode(prediction)")
    assert sorted(ours.collect()) == sorted(theirs.collect())


def test_a_transaction_is_never_cut_between_batches(monkeypatch):
    monkeypatch.setattr(adapter, "BATCH", 4)
    frame = pl.read_csv(FIXTURES / "sales.csv")
    reading = LongRows(("receipt",), ("product",))
    batches = list(adapter._batches(reading, frame.to_arrow().to_batches(max_chunksize=1)))
    assert len(batches) > 10
    assert [basket for batch in batches for basket in batch] == BASKETS[:-1]
