"""Jobs on transactions."""

import tempfile
from dataclasses import replace
from functools import cache

import numpy as np
from mlxtend.preprocessing import TransactionEncoder

import pmml_assoc
from pmml_assoc import Recommender
from pmml_assoc.counting.model_counts import Counts
from pmml_assoc.model import portable_outputs
from tests.peers import Arules

from .files import jpmml
from .timing import Row, Run, agree, call, command, process, python
from .workloads import SCRATCH, baskets, catalogue, data, long_data, model, shaped, table, transactions

arules = cache(Arules)

# R gets its sets as binary files, so that none of its time goes into parsing.
_R_SETS = """
sets <- function(file) {
    x <- readBin(file, "integer", file.size(file) / 4)
    rows <- x[2]
    new("itemMatrix", data = new("ngCMatrix", Dim = x[1:2], p = x[3:(rows + 3)], i = x[-(1:(rows + 3))]),
        itemInfo = data.frame(labels = as.character(seq_len(x[1]))))
}
wanted <- sets(args[1]); baskets <- as(sets(args[2]), "transactions")
best <- function(f, runs) min(replicate(runs, system.time(answer <<- f())[["elapsed"]]))
"""


def _in_r(script, sets, rows):
    """The time and the answer that a script prints, given sets of FIMI item names and baskets of them."""
    groups = [[sorted(map(int, row)) for row in group] for group in (sets, rows)]
    items = 1 + max(row[-1] for group in groups for row in group if row)
    for name, group in zip(("sets", "baskets"), groups, strict=True):
        parts = [[items, len(group), 0], np.cumsum(list(map(len, group))), *group]
        np.concatenate(parts).astype(np.int32).tofile(SCRATCH / name)
    seconds, answer = arules().run(_R_SETS + script, SCRATCH / "sets", SCRATCH / "baskets").split()
    return Run(float(seconds), result=int(answer))


_R_SUPPORT = """
runs <- if (length(baskets) > 2e5) 1 else 3
time <- best(function() support(wanted, baskets, reduce = TRUE), runs)  # its fastest setting
cat(time, sprintf("%.0f", sum(answer) * length(baskets)))
"""


def fill():
    for name, target in (("retail 10k", None), ("retail", 10), ("retail 1M", 10), ("mushroom", 5)):
        path = model(name.split()[0], "100k")
        loaded, rows = pmml_assoc.read(path), transactions(name)
        frame = loaded.to_frame()
        theirs = _in_r(
            _R_SUPPORT, frame["antecedent"].list.concat(frame["consequent"]).to_list(), baskets(name)
        )

        def fresh(model):  # nothing that an earlier call worked out is kept
            itemsets = replace(model.itemsets)
            return replace(model, itemsets=itemsets, rules=replace(model.rules, itemsets=itemsets))

        loaded = replace(loaded, minimum_support=0, minimum_confidence=0)
        ours = call(lambda: pmml_assoc.fill(fresh(loaded), rows, weak="drop"))
        agree(round(ours.result.rules.numbers("support").sum() * len(rows)), theirs.result)
        yield Row("fill", f"100k rules, {name}", ours, "arules `support`", theirs, target)
        checked = call(lambda: pmml_assoc.verify(fresh(ours.result), rows).ok)
        agree(checked.result, True)
        yield Row("verify", f"100k rules, {name}", checked, "arules `support`", theirs, target)
        out = SCRATCH / "filled.pmml"
        yield Row(
            "`fill`", f"100k rules, {name}", command("fill", path, data(name), "--weak", "drop", "-o", out)
        )
    for name, path, file, status in (
        ("1M rules, retail", model("retail", "1M"), data("retail"), 0),
        ("100k, every rule wrong", shaped("every rule wrong"), data("retail"), 1),
        ("100k, long itemsets", shaped("long itemsets"), data("retail"), 0),
        ("100k, table model", shaped("table model"), table(), 0),
        ("100k, shuffled long rows", model("retail", "100k"), long_data("retail"), 0),
    ):
        yield Row("`verify`", name, command("verify", path, file, status=status))


_R_VERIFY = """
suppressMessages(library(arules)); args <- commandArgs(TRUE)
rules <- read.PMML(args[1]); baskets <- read.transactions(args[2])
invisible(support(generatingItemsets(rules), baskets))
"""


def small():
    """A first run: no compiled kernel is there to be found."""
    path, file = SCRATCH / "small.pmml", data("retail 10k")
    pmml_assoc.write(pmml_assoc.fill(model("retail", "1k"), file, weak="keep"), path)
    with tempfile.TemporaryDirectory() as empty:
        ours = command("verify", path, file, env={"NUMBA_CACHE_DIR": empty}, runs=1)
    theirs = process(arules().rscript, "-e", _R_VERIFY.strip().replace("\n", "; "), path, file)
    yield Row("`verify`, first run", "1k rules, 10k baskets", ours, "arules", theirs, 2)
    yield from _verify_as_a_command()


def _verify_as_a_command():
    """What a process adds to the work itself, and what the first one after an install adds to that."""
    path, file = model("retail", "100k"), data("retail")
    work = call(lambda: Counts.of(pmml_assoc.read(path), file).n)
    agree(work.result, len(baskets("retail")))
    later = command("verify", path, file, runs=5)
    yield Row("`verify`", "100k rules, retail", later, "reading, loading and counting", work, 1 / 2.5)
    with tempfile.TemporaryDirectory() as empty:
        first = command("verify", path, file, env={"NUMBA_CACHE_DIR": empty}, runs=1)
    yield Row("`verify`, first run", "100k rules, retail", first, "a later run", later, 1 / 1.5)


def load():
    for name in ("retail 10k", "retail 100k", "retail 1M"):
        path = data(name)
        ours = call(lambda: pmml_assoc.read_transactions(path))
        theirs = call(lambda: TransactionEncoder().fit_transform(baskets(name), sparse=True), runs=3)
        agree((len(ours.result), len(ours.result.items)), theirs.result.shape)
        peak = python(f"import pmml_assoc; pmml_assoc.read_transactions({str(path)!r})", runs=1).megabytes
        goals = (10, 500) if name == "retail 1M" else ()
        yield Row("load baskets", name, replace(ours, megabytes=peak), "mlxtend", theirs, *goals)


def large():
    """More than one batch. Each model is first filled from its data, so that verifying it passes."""
    path, runs = SCRATCH / "large.pmml", {}
    for name, file in (*((name, data(name)) for name in ("retail 2M", "retail 20M")), ("", catalogue())):
        unbounded = replace(pmml_assoc.read(model("retail", "100k")), minimum_support=0, minimum_confidence=0)
        pmml_assoc.write(pmml_assoc.fill(unbounded, file, weak="drop"), path)
        runs[name] = command("verify", path, file, runs=1)
        beside = ("10 times retail 2M", Run(10 * runs["retail 2M"].seconds), 10 / 12) if "20M" in name else ()
        workload = f"{len(pmml_assoc.read(path).rules):,} rules, {name or '2.7M baskets of 350k products'}"
        yield Row("`verify`", workload, runs[name], *beside, limit=2000)


_R_SUBSET = "cat(best(function() is.subset(wanted, baskets, sparse = TRUE), 2), length(answer@i))"


def recommend():
    for name, batch_target, single_target in (("retail", 500, 200), ("mushroom", 100, 30)):
        loaded, rows, sample = (
            pmml_assoc.read(model(name, "100k")),
            transactions(name),
            baskets(name)[::40][:1000],
        )
        theirs = _in_r(_R_SUBSET, loaded.to_frame()["antecedent"].to_list(), sample)
        agree(len(Recommender(loaded, algorithm="recommendation").recommend_all(sample)), theirs.result)
        recommender = Recommender(loaded, top=5)
        ours = Run(call(lambda: recommender.recommend_all(rows)).seconds / len(rows) * 1000)
        theirs = Run(theirs.seconds / len(sample) * 1000)
        yield Row(
            "top 5, per 1,000 baskets",
            f"100k rules, {name}",
            ours,
            "arules `is.subset`",
            theirs,
            batch_target,
        )

        outputs = portable_outputs(5, features=["entityId"])
        evaluator, few = jpmml().load(pmml_assoc.to_bytes(replace(loaded, outputs=outputs))), sample[:100]
        theirs = call(lambda: [jpmml().evaluate(evaluator, {"item": basket}) for basket in few], runs=3)
        ours = call(lambda: [recommender.recommend(basket) for basket in few])
        agree(
            [[rule.id for rule in rules] for rules in ours.result],
            [[id for id in row.values() if id] for row in theirs.result],
        )
        each = [Run(run.seconds / len(few)) for run in (ours, theirs)]
        yield Row("top 5, one basket", f"100k rules, {name}", each[0], "JPMML", each[1], single_target)
    for size, name in (("300k", "retail 20k"), ("100k", "retail 100k"), ("100k", "retail 1M")):
        run = command("recommend", model("retail", size), data(name), "--top", 5, "-o", SCRATCH / "top.csv")
        yield Row("`recommend`", f"{size} rules, {name}", run)
