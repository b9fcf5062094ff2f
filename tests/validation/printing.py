"""True models, counted by brute force and printed as a producer might, without any help from the library."""

from fractions import Fraction
from itertools import combinations

import numpy as np

MEASURES = ("support", "confidence", "lift", "leverage", "affinity")
STYLES = {
    "double": lambda number: repr(float(number)),
    "single": lambda number: str(np.float32(float(number))),
    "single, widened": lambda number: f"{np.float32(float(number)):.9g}",
    **{f"{n} decimals": lambda number, n=n: f"{float(number):.{n}f}" for n in (2, 3, 4, 8)},
    **{f"{n} digits": lambda number, n=n: f"{float(number):.{n}g}" for n in (3, 4, 6, 15)},
}
BASKETS = [
    *["abcd"] * 2,
    *["abc"] * 3,
    *["ab"] * 4,
    *["ac"] * 2,
    *["bd"] * 3,
    "cd",
    "acd",
    "a",
    "c",
    "d",
    "d",
    "",
]


def true_numbers(baskets=BASKETS):
    """The model's attributes, the support of each itemset that occurs, and the measures of each rule."""
    baskets, supports, rules = [set(basket) for basket in baskets], {}, {}
    items = sorted(set().union(*baskets))
    for size in range(len(items) + 1):
        for itemset in combinations(items, size):
            if count := sum(set(itemset) <= basket for basket in baskets):
                supports["".join(itemset)] = Fraction(count, len(baskets))
    for whole, both in supports.items():
        for left, a in supports.items():
            if set(left) < set(whole):
                c = supports[right := "".join(item for item in whole if item not in left)]
                values = both, both / a, both / a / c, both - a * c, both / (a + c - both)
                rules[left, right] = dict(zip(MEASURES, values, strict=True))
    attributes = {
        "numberOfTransactions": len(baskets),
        "maxNumberOfItemsPerTA": max(map(len, baskets)),
        "avgNumberOfItemsPerTA": Fraction(sum(map(len, baskets)), len(baskets)),
        "minimumSupport": min(rule["support"] for rule in rules.values()),
        "minimumConfidence": min(rule["confidence"] for rule in rules.values()),
    }
    return attributes, supports, rules


def printed(attributes, supports, rules, style="double"):
    """One element a line. An itemset's id is its items after an underscore."""

    def spelt(numbers):
        given = ((name, value) for name, value in numbers.items() if value is not None)
        return " ".join(
            f'{name}="{v if isinstance(v, int | str) else STYLES[style](v)}"' for name, v in given
        )

    items = sorted(set().union(*supports))
    counts = {"numberOfItems": len(items), "numberOfItemsets": len(supports), "numberOfRules": len(rules)}
    own = {"minimumSupport": 0, "minimumConfidence": 0} | attributes | counts
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">',
        "<Header/>",
        '<DataDictionary numberOfFields="2">',
        '<DataField name="basket" optype="categorical" dataType="string"/>',
        '<DataField name="item" optype="categorical" dataType="string"/>',
        "</DataDictionary>",
        f'<AssociationModel functionName="associationRules" {spelt(own)}>',
        "<MiningSchema>",
        '<MiningField name="basket" usageType="group"/>',
        '<MiningField name="item"/>',
        "</MiningSchema>",
        *(f'<Item id="{item}" value="{item}"/>' for item in items),
        *(
            f'<Itemset id="_{itemset}" {spelt({"support": support})}>'
            + "".join(f'<ItemRef itemRef="{item}"/>' for item in itemset)
            + "</Itemset>"
            for itemset, support in supports.items()
        ),
        *(
            f'<AssociationRule antecedent="_{a}" consequent="_{c}" {spelt(own)}/>'
            for (a, c), own in rules.items()
        ),
        "</AssociationModel>",
        "</PMML>",
    ]
    return "\n".join(lines).encode()


def bare(rules, supports=(), **attributes):
    """Rules as (antecedent, consequent, measures...), over itemsets that mostly have no support."""
    sets = {side: None for rule in rules for side in rule[:2]} | dict(supports)
    measures = {rule[:2]: dict(zip(MEASURES, rule[2:], strict=False)) for rule in rules}
    return printed({"numberOfTransactions": 100} | attributes, sets, measures, "4 decimals")


SOUND = printed(*true_numbers())


def edited(*pairs, document=SOUND):
    """The document with the first of each old text replaced by the new one that follows it."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old.encode() in document, old
        document = document.replace(old.encode(), new.encode(), 1)
    return document


def line_of(text, document=SOUND):
    return document[: document.index(text.encode())].count(b"\n") + 1


def problems(report):
    return report.only("error", "warning").codes
