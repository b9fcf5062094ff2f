"""A million raw rows with five binned fields: against the same rows binned beforehand, and against JPMML."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import pmml_assoc
from tests.peers import Jpmml

from .timing import Row, Run, agree, call

ROWS = 1_000_000
PEER_ROWS = 20_000
"""JPMML scores this many, and its time is scaled up."""
NUMBERS = ["age", "income", "visits", "spend", "distance"]


def raw_rows(rows):
    """Numbers that hang together, so that there are rules to find."""
    random = np.random.default_rng(0)
    common = random.normal(size=rows)
    columns = {name: (100 + 20 * (common + random.normal(size=rows))).round(4) for name in NUMBERS}
    return pl.DataFrame(columns | {"plan": np.where(common > 0.5, "plus", "basic")})


def binned_beforehand(frame, model):
    bands = []
    for field in model.fields:
        if field.expression:
            bins = field.expression.bins
            cuts, labels = [each.interval.left for each in bins[1:]], pl.Series([each.value for each in bins])
            positions = np.searchsorted(cuts, frame[field.expression.field].to_numpy(), "right")
            bands.append(labels.gather(positions).alias(field.name))
    return frame.drop(NUMBERS).with_columns(bands)


def jpmml_best_rules(path, frame):
    """The records are made beforehand, so that the time is JPMML's and not that of crossing into Java."""
    jpmml = Jpmml()
    evaluator = jpmml.load(path)
    records = list(map(jpmml.to_java, frame.iter_rows(named=True)))
    run = call(lambda: [evaluator.evaluate(record) for record in records], runs=3, budget=30)
    return run.seconds, [result.get("rule_id_1") for result in run.result]


def fields(rows=ROWS):
    frame = raw_rows(rows)
    model = pmml_assoc.mine(frame, bins=dict.fromkeys(NUMBERS, 4), min_support=0.005)
    workload = f"{len(model.rules):,} rules, {rows:,} rows, 5 binned fields"
    with tempfile.TemporaryDirectory() as folder:
        raw, binned, path = (Path(folder, name) for name in ("raw.csv", "binned.csv", "model.pmml"))
        frame.write_csv(raw)
        binned_beforehand(frame, model).write_csv(binned)
        pmml_assoc.write(model, path)
        own, other = (call(lambda: pmml_assoc.verify(model, data)) for data in (raw, binned))
        agree((own.result.ok, other.result.ok), (True, True))
        yield Row("verify raw rows", workload, own, "the rows binned beforehand", other, target=1 / 1.5)
        seconds, expected = jpmml_best_rules(path, frame.head(PEER_ROWS))

    recommender = pmml_assoc.Recommender(model, top=3)
    scored = call(lambda: recommender.recommend_all(frame))
    best = dict(scored.result.filter(rank=1).select("transaction", "rule_id").head(PEER_ROWS).rows())
    agree([best.get(row) for row in range(1, len(expected) + 1)], expected)
    yield Row("score raw rows", workload, scored, "JPMML", Run(seconds * rows / len(expected)), target=100)
