"""The measures by their definitions, in exact fractions, with nothing shared with the product."""

from fractions import Fraction
from itertools import combinations


def share(baskets, items):
    return Fraction(sum(set(items) <= set(basket) for basket in baskets), len(baskets))


def measures(baskets, antecedent, consequent):
    """The five measures, with None for one that is undefined."""
    a, c, both = (share(baskets, items) for items in (antecedent, consequent, [*antecedent, *consequent]))
    exact = {
        "support": both,
        "confidence": both / a if a else None,
        "lift": both / a / c if a and c else None,
        "leverage": both - a * c,
        "affinity": both / (a + c - both) if a or c else None,
    }
    return {name: None if value is None else float(value) for name, value in exact.items()}


def itemset_leverage(baskets, items):
    parts = [part for size in range(1, len(items)) for part in combinations(items, size)]
    expected = [share(baskets, part) * share(baskets, set(items) - set(part)) for part in parts]
    return float(share(baskets, items) - max(expected)) if parts else 0.0


def values(itemset):
    return [item.value for item in itemset.items]


def long_baskets(path):
    """The baskets of a clean file of `id,item` rows under a header."""
    baskets = {}
    for line in path.read_text().splitlines()[1:]:
        key, item = line.split(",")
        baskets.setdefault(key, set()).add(item)
    return list(baskets.values())
