"""Jobs that search transactions for rules and itemsets."""

import random
from dataclasses import replace
from functools import cache

import fastapriori
import fim
import numpy as np
import pandas as pd
import rusket
from scipy.sparse import csr_matrix

import pmml_assoc

from .timing import Row, agree, call, command, python
from .workloads import SCRATCH, data, kept

LIMIT = 10_000_000


@kept(".dat")
def positions():
    """Dense data of another kind than mushroom: 5,000 rows of 36 skewed columns that often go together."""
    pick = random.Random(1)
    rarities = [0.5 * pick.random() ** 2 for _ in range(36)]
    lines = []
    for _ in range(5000):
        causes = [pick.random() for _ in range(9)]
        draws = [causes[column % 9] if pick.random() < 0.7 else pick.random() for column in range(36)]
        lines.append(" ".join(str(2 * column + (draws[column] < rarities[column])) for column in range(36)))
    return "\n".join(lines)


def _file(name):
    return positions() if name == "generated dense" else data(name)


@cache
def _transactions(name):
    return pmml_assoc.read_transactions(_file(name), layout="baskets")


def _baskets(name):
    return [line.split() for line in _file(name).read_text().splitlines()]


def _matrix(name):
    baskets = _baskets(name)
    items = np.array([int(item) for basket in baskets for item in basket], np.int32)
    return csr_matrix((np.ones(len(items), bool), items, np.cumsum([0, *map(len, baskets)])))


def _ours(name, **settings):
    transactions = _transactions(name)
    return call(lambda: len(pmml_assoc.mine(transactions, limit=LIMIT, **settings).rows), runs=15, budget=15)


def _pyfim(name, **settings):
    """The faster of its two searches, and that one's name."""
    baskets = _baskets(name)
    runs = {
        search: call(lambda: len(search(baskets, **settings)), budget=4)
        for search in (fim.fpgrowth, fim.eclat)
    }
    best = min(runs, key=lambda search: runs[search].seconds)
    return runs[best], best.__name__


def _left_out_by_pyfim(name):
    """The one itemset that it does not report, if some item is in every basket."""
    return int(bool(set.intersection(*map(set, _baskets(name)))))


def rules():
    for name, count, confidence, length, target, command_target in (
        ("retail", 18, 0.5, 6, 2, None),
        ("retail 1M", 200, 0.5, 6, 2, 2),
        ("mushroom", 1625, 0.8, 5, 2, None),
        ("mushroom 100k", 20_000, 0.8, 5, 1, None),
        ("generated dense", 3750, 0.9, 5, 2, None),
    ):
        settings = {
            "target": "r",
            "supp": -count,
            "conf": confidence * 100,
            "zmin": 2,
            "zmax": length,
            "mode": "o",
        }
        theirs, search = _pyfim(name, **settings)
        ours = _ours(name, min_support=count, min_confidence=confidence, max_length=length)
        agree(ours.result, theirs.result)
        workload = f"{ours.result:,} rules, {name}"
        yield Row("mine", workload, ours, "pyfim", theirs, target)
        if name in ("retail", "retail 1M", "mushroom"):
            options = ["--min-support", count, "--min-confidence", confidence, "--max-length", length]
            ours = command("mine", data(name), "-o", SCRATCH / "mined.pmml", *options)
            lists = f"[line.split() for line in open({str(data(name))!r})]"
            theirs = python(f"import fim; fim.{search}({lists}, **{settings})")
            yield Row("`mine`", workload, ours, "pyfim, without writing", theirs, command_target)
    for name in ("retail", "mushroom"):
        yield Row("mine top 100 by leverage", name, _ours(name, top=100, rank_by="leverage"))


def pairs():
    matrix = _matrix("retail")
    n = matrix.shape[0]
    frame = pd.DataFrame({"id": np.repeat(np.arange(n), np.diff(matrix.indptr)), "item": matrix.indices})
    settings = {"k": 2, "min_support": 1.5 / n, "min_confidence": 0.01}
    theirs = call(lambda: len(fastapriori.find_associations(frame, "id", "item", **settings)))
    ours = _ours("retail", min_support=2, min_confidence=0.01, max_length=2)
    agree(ours.result, theirs.result)
    yield Row("mine", f"{ours.result:,} rules of two items, retail", ours, "fastapriori", theirs, 2)


def itemsets():
    for name, count, rusket_target, limit in (
        ("mushroom", 813, 1, None),
        ("generated dense", 4000, 1, None),
        ("retail", 4, 2, 1000),
    ):
        ours = _ours(name, min_support=count, itemsets=True)
        workload = f"{ours.result:,} itemsets, {name}"
        theirs, _ = _pyfim(name, supp=-count)
        agree(ours.result, theirs.result + _left_out_by_pyfim(name))
        yield Row("mine", workload, ours, "pyfim", theirs, 2)

        matrix = _matrix(name)
        share = (count - 0.5) / matrix.shape[0]
        theirs = call(lambda: len(rusket.mine(matrix, min_support=share, method="fpgrowth")))
        agree(ours.result, theirs.result)
        arguments = (
            f"{str(_file(name))!r}, layout='baskets', min_support={count}, itemsets=True, limit={LIMIT}"
        )
        ours = replace(
            ours, megabytes=python(f"import pmml_assoc; pmml_assoc.mine({arguments})", runs=1).megabytes
        )
        yield Row("mine", workload, ours, "rusket, unranked", theirs, rusket_target, limit)


def closed():
    for name, count in (("mushroom", 8), ("retail", 4)):
        for kind in ("closed", "maximal"):
            ours = _ours(name, min_support=count, itemsets=kind)
            theirs, _ = _pyfim(name, target=kind[0], supp=-count)
            agree(ours.result, theirs.result + (_left_out_by_pyfim(name) if kind == "closed" else 0))
            yield Row("mine", f"{ours.result:,} {kind} itemsets, {name}", ours, "pyfim", theirs)


def mine():
    for job in (rules, pairs, itemsets, closed):
        yield from job()
