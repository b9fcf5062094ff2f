"""A model on new data."""

import pmml_assoc
from tests.recommenderlab import recommenderlab
from tests.support import CORPUS

from .baskets import arules
from .timing import Row, Run, agree, call, command
from .workloads import SCRATCH, data, kept, model


@kept(".dat")
def trials(name):
    """What `evaluate` shows to the rules: each basket of two or more items, without each item in turn."""
    lines = []
    for items in map(str.split, data(name).read_text().splitlines()):
        if len(items) > 1:
            lines += (" ".join(items[:n] + items[n + 1 :]) + "\n" for n in range(len(items)))
    return "".join(lines)


def evaluate():
    groceries = list(pmml_assoc.read_transactions(CORPUS / "data" / "groceries.csv"))
    earlier, later = groceries[:8000], groceries[8000:]
    theirs = recommenderlab(arules(), earlier, later, SCRATCH, support=0.002, confidence=0.1)
    rules = pmml_assoc.mine(earlier, min_support=0.002, min_confidence=0.1, max_length=3)
    ours = call(lambda: pmml_assoc.evaluate(rules, later))
    agree((len(rules.rules), ours.result.trials), (theirs.rules, theirs.trials))
    agree(abs(ours.result.hit_rate - theirs.hit_rates[-1]) < 0.005, True)  # rules that tie may swap
    workload = f"{theirs.rules:,} rules, {theirs.trials:,} trials of groceries"
    yield Row("evaluate", workload, ours, "recommenderlab `predict`", Run(theirs.seconds), 50)

    path = model("retail", "100k")
    ours = command("evaluate", path, data("retail"), runs=1)
    out = SCRATCH / "trials.parquet"
    theirs = command("recommend", path, trials("retail"), "--items", "--top", 5, "-o", out, runs=1)
    yield Row("`evaluate`", "100k rules, retail", ours, "our `recommend` of each trial", theirs, 1)
    yield Row("`evaluate`", "100k rules, retail 1M", command("evaluate", path, data("retail 1M")), limit=1000)
