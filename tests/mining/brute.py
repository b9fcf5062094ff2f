"""Every rule and itemset of a few baskets, by the definitions, in exact fractions."""

from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb


def subsets(items):
    return [frozenset(part) for size in range(len(items) + 1) for part in combinations(items, size)]


class Brute:
    def __init__(self, baskets, alpha=0.05):
        self.n, self.items, self.alpha = len(baskets), frozenset().union(*baskets), alpha
        self.count = cache(lambda items: sum(items <= set(basket) for basket in baskets))

    def _measures(self, left, right):
        n, a, c, both = self.n, self.count(left), self.count(right), self.count(left | right)
        return {
            "count": both,
            "length": len(left | right),
            "support": Fraction(both, n),
            "confidence": Fraction(both, a),
            "lift": Fraction(both * n, a * c),
            "leverage": Fraction(both * n - a * c, n * n),
            "affinity": Fraction(both, a + c - both),
            "p_value": Fraction(sum(comb(c, x) * comb(n - c, a - x) for x in range(both, a + 1)), comb(n, a)),
        }

    def _level(self, length):
        return self.alpha / 2 ** (length - 1) / comb(len(self.items), length)

    def rule(self, left, right):
        row = self._measures(left, right)
        simpler = [self._measures(part, right) | {"left": part} for part in subsets(left) if part != left]
        return row | {
            "redundant": any(self.count(other["left"]) == self.count(left) for other in simpler),
            "unproductive": any(other["confidence"] >= row["confidence"] for other in simpler),
            "insignificant": not left
            or row["p_value"] > self._level(row["length"]) / (2 ** row["length"] - 2),
        }

    def itemset(self, items):
        parts = [part for part in subsets(items) if part and part != items]
        rows = [self._measures(part, items - part) for part in parts] or [self._measures(frozenset(), items)]
        row = min(rows, key=lambda row: row["leverage"]) | {"p_value": max(row["p_value"] for row in rows)}
        return row | {
            "redundant": any(
                self.count(part) == self.count(part - {item}) for part in parts for item in part
            ),
            "unproductive": row["leverage"] <= 0,
            "insignificant": row["p_value"] > self._level(len(items)),
        }

    def itemsets(self):
        return {items: self.itemset(items) for items in subsets(self.items) if items and self.count(items)}

    def rules(self):
        wholes = [items for items in subsets(self.items) if self.count(items)]
        return {
            (w - right, right): self.rule(w - right, right) for w in wholes for right in subsets(w) if right
        }
