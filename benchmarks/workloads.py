"""The inputs, made once and kept in a temporary folder. Models come from pyfim, not from our own miner."""

import random
import re
import tempfile
from dataclasses import replace
from functools import cache, wraps
from heapq import nlargest
from pathlib import Path

import fim
import numpy as np
import polars as pl

import pmml_assoc
from pmml_assoc import AssociationModel, AssociationRule, Item, ItemSet
from tests.support import CORPUS

FOLDER = Path(tempfile.gettempdir(), "pmml-assoc-benchmarks")
SCRATCH = FOLDER / "out"
SCRATCH.mkdir(parents=True, exist_ok=True)


def number(size):
    return round(float(size[:-1]) * {"k": 1e3, "M": 1e6}[size[-1]])


def kept(suffix):
    """The function's text or bytes as a file."""

    def decorate(make):
        @wraps(make)
        def path(*arguments):
            file = FOLDER / ("-".join([make.__name__, *arguments]).replace(" ", "_") + suffix)
            if not file.exists():
                content = make(*arguments)
                file.write_bytes(content.encode() if isinstance(content, str) else content)
            return file

        return path

    return decorate


@kept(".dat")
def data(name):
    """ "retail" or "mushroom" as they are, or resampled, as in "retail 1M"."""
    source, _, size = name.partition(" ")
    lines = (CORPUS / "data" / f"{source}.dat").read_text().splitlines(keepends=True)
    return "".join(random.Random(1).choices(lines, k=number(size)) if size else lines)


@kept(".dat")
def catalogue():
    """2.7M baskets of about ten among 350k products, a few of them common."""
    random = np.random.default_rng(1)
    owners = np.sort(random.integers(0, 2_700_000, 27_000_000))
    rows = pl.DataFrame({"basket": owners, "item": (350_000 * random.random(len(owners)) ** 4).astype(int)})
    lines = rows.group_by("basket", maintain_order=True).agg(pl.col("item").cast(pl.String).str.join(" "))
    return lines.select("item").write_csv(include_header=False)


def baskets(name):
    return [line.split() for line in data(name).read_text().splitlines()]


@kept(".csv")
def long_data(name):
    """The same baskets as shuffled rows, under long text ids."""
    rows = [f"receipt-{n * 7919:020d},{item}\n" for n, basket in enumerate(baskets(name)) for item in basket]
    random.Random(1).shuffle(rows)
    return "transaction,item\n" + "".join(rows)


@cache
def transactions(name):
    return pmml_assoc.read_transactions(data(name))


@kept(".pmml")
def model(name, size):
    """The rules with the most support, at a confidence of 0.3 or more."""
    rows, wanted = baskets(name), number(size)
    least = len(rows) // 2
    while len(found := fim.arules(rows, supp=-least, conf=30, zmin=2, zmax=6, mode="o", report="a")) < wanted:
        least = min(least - 1, int(least * (0.8 if len(found) * 20 > wanted else 0.5)))
    top = nlargest(wanted, found, key=lambda rule: (rule[2], rule[0], sorted(rule[1])))
    rules = [AssociationRule(sorted(antecedent), [consequent]) for consequent, antecedent, _ in top]
    full = pmml_assoc.fill(AssociationModel(rules), data(name))
    # Three measures and no itemset supports, as most producers write.
    itemsets = full.itemsets.with_columns(support=[None] * len(full.itemsets))
    rules = replace(
        full.rules.with_columns(leverage=[None] * wanted, affinity=[None] * wanted), itemsets=itemsets
    )
    return pmml_assoc.to_bytes(replace(full, rules=rules, itemsets=itemsets))


SHAPES = ("long text ids", "an Extension on every rule", "one line", "long itemsets", "table model")


@kept(".pmml")
def shaped(shape):
    """100k rules in a form that nothing was tuned to."""
    text = model("retail", "100k").read_text()
    match shape:
        case "long text ids":
            return re.sub(
                r' (id|itemRef|antecedent|consequent)="', r' \1="urn:example:catalogue:entry:', text
            )
        case "an Extension on every rule":
            return re.sub(
                r"(<AssociationRule .*)/>", r'\1><Extension name="a" value="b"/></AssociationRule>', text
            )
        case "one line":
            return re.sub(r">\s+<", "><", text)
        case "every rule wrong":
            return re.sub(r'(<AssociationRule .* support=")0\.0', r"\g<1>0.", text)
        case "long itemsets":
            rows = [row for row in baskets("retail") if len(row) > 12]
            pick = random.Random(1)
            sides = {tuple(sorted(pick.sample(row, 13))) for row in pick.choices(rows, k=125_000)}
            rules = [AssociationRule(items[1:], items[:1]) for items in sorted(sides)[:100_000]]
            return pmml_assoc.to_bytes(pmml_assoc.fill(AssociationModel(rules), data("retail")))
        case "table model":
            header, *lines = table().read_text().splitlines()
            cells = [zip(header.split(","), line.split(","), strict=True) for line in lines]
            rows = [
                [Item(f"{field}={cell}", field=field, category=cell) for field, cell in row] for row in cells
            ]
            pick = random.Random(1)
            sides = dict.fromkeys(ItemSet(pick.sample(row, 5)) for row in pick.choices(rows, k=125_000))
            rules = [AssociationRule(side.items[1:], side.items[:1]) for side in list(sides)[:100_000]]
            return pmml_assoc.to_bytes(pmml_assoc.fill(AssociationModel(rules), table()))


def table():
    return CORPUS / "data" / "mushrooms.csv"
