"""R's recommenderlab on the trials that `evaluate` makes, for tests and benchmarks."""

from typing import NamedTuple

from tests.support import need

_SCRIPT = """
suppressMessages(library(recommenderlab))
earlier <- strsplit(readLines(args[1]), "\\t")
later <- Filter(function(basket) length(basket) > 1, strsplit(readLines(args[2]), "\\t"))
labels <- unique(unlist(c(earlier, later)))
ratings <- function(baskets) new("binaryRatingMatrix", data = encode(baskets, labels))
settings <- list(support = as.numeric(args[3]), confidence = as.numeric(args[4]), maxlen = 3)
recommender <- Recommender(ratings(earlier), "AR", settings)
all_but_one <- function(basket) lapply(seq_along(basket), function(i) basket[-i])
shown <- ratings(do.call(c, lapply(later, all_but_one)))
hidden <- unlist(later)
time <- system.time(lists <- as(predict(recommender, shown, n = 5), "list"))
ranks <- mapply(function(item, list) match(item, list, nomatch = 6), hidden, lists)
cat(length(getModel(recommender)$rule_base), length(hidden), time[["elapsed"]],
    sapply(1:5, function(n) mean(ranks <= n)))
"""


class Outcome(NamedTuple):
    rules: int
    trials: int
    seconds: float
    """For the trials alone, without mining."""
    hit_rates: list[float]
    """For lists of one to five items."""


def recommenderlab(arules, earlier, later, folder, *, support, confidence):
    """Mines rules of up to three items from `earlier`, and hides each item of `later` in turn."""
    need(arules.run('cat(system.file(package = "recommenderlab"))'), "R's recommenderlab")
    files = folder / "earlier.tsv", folder / "later.tsv"
    for file, baskets in zip(files, (earlier, later), strict=True):
        file.write_text("".join("\t".join(basket) + "\n" for basket in baskets), "utf-8")
    rules, trials, seconds, *hit_rates = arules.run(_SCRIPT, *files, support, confidence).split()
    return Outcome(int(rules), int(trials), float(seconds), list(map(float, hit_rates)))
