"""Models to apply to baskets, and PMML's algorithms by their definitions."""

import random

from pmml_assoc import AssociationModel, AssociationRule, Item
from tests.oracle import values

ALGORITHMS = ("recommendation", "exclusiveRecommendation", "ruleAssociation")
MEASURES = ("support", "confidence", "lift", "leverage", "affinity")
SETTINGS = [
    {"algorithm": algorithm, "rank_by": measure, "ascending": ascending}
    for algorithm in ALGORITHMS
    for measure in MEASURES
    for ascending in (False, True)
]
PRODUCTS = list("abcdefghij")
CELLS = [
    *(Item(f"Area={area}", field="Area", category=area) for area in ("urban", "rural", "a=b")),
    *(Item(f"Day of week={day}", field="Day of week", category=day) for day in ("Mon", "Tue")),
]
FLAGS = [Item(name, field=name) for name in ("Water", "Item", "M&M's", "row")]


def snacks(**attributes):
    sides = [
        (["Cracker"], ["Water"]),
        (["Water"], ["Cracker"]),
        (["Cracker"], ["Coke"]),
        (["Cracker", "Water"], ["Nachos"]),
        (["Water"], ["Pear", "Banana"]),
    ]
    rules = [AssociationRule(*pair, support=0.5, confidence=1.0) for pair in sides]
    return AssociationModel(rules, number_of_transactions=4, **attributes)


def tied_model(seed, items=PRODUCTS, rules=120, longest=5):
    """Invented measures with few distinct values; empty and long antecedents; several items on the right."""
    draw, sides = random.Random(seed), {}
    for _ in range(rules):
        left, right = draw.randint(0, longest), draw.choice([1, 1, 2, 3])
        chosen = draw.sample(items, min(left + right, len(items)))
        sides.setdefault(
            (frozenset(chosen[right:]), frozenset(chosen[:right])), (chosen[right:], chosen[:right])
        )
    numbers = ([0.1, 0.2, 0.3], [0.5, 0.75, 1.0], [0.5, 1.0, 2.5], [-0.1, 0.0, 0.1], [0.2, 0.4])
    made = [AssociationRule(*pair, *map(draw.choice, numbers)) for pair in sides.values()]
    return AssociationModel(made, number_of_transactions=10)


def some_baskets(seed, count, items=PRODUCTS):
    draw, items = random.Random(seed), [*items, "unknown"]
    return [draw.sample(items, draw.randint(0, len(items))) for _ in range(count)]


def some_rows(seed, count, items):
    """Rows of the table whose cells are these items, some with missing values."""
    draw, choices = random.Random(seed), {}
    for item in items:
        choices.setdefault(item.field, [None]).extend(
            [item.category] if item.category else [True, True, False]
        )
    return [{name: draw.choice(options) for name, options in choices.items()} for _ in range(count)]


def expected_ids(rules, basket, algorithm="exclusiveRecommendation", rank_by="confidence", ascending=False):
    def fires(rule):
        left, right = (set(values(side)) <= set(basket) for side in (rule.antecedent, rule.consequent))
        return left and {ALGORITHMS[0]: True, ALGORITHMS[1]: not right, ALGORITHMS[2]: right}[algorithm]

    fired = [(rule.id or str(number), rule) for number, rule in enumerate(rules, 1) if fires(rule)]
    return [id for id, _ in sorted(fired, key=lambda pair: getattr(pair[1], rank_by), reverse=not ascending)]


def ids(rules):
    return [rule.id for rule in rules]


def per_transaction(frame, count, column="rule_id"):
    found = [[] for _ in range(count)]
    for transaction, rank, value in frame.select("transaction", "rank", column).iter_rows():
        found[int(transaction) - 1].append(value)
        assert rank == len(found[int(transaction) - 1])
    return found
