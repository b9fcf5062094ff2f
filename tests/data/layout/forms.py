"""The forms in which people save baskets. Each takes the baskets and a random generator, and gives rows."""

import json

ODD_NAMES = [
    "whole milk", "rolls/buns", "crème fraîche", "7up", "007", "NA", "ticket", "item", "12\" pizza",
    "^a$", "*", "M&M's", "size=(1,2]", "tea, green", "牛奶", "x", "yes", "1", "2 eggs",
    "Total", "a|b", "=1+1", "null", "#7",
]  # fmt: skip
PLAIN_NAMES = ["figs", "oats", "kale", "cocoa", "lentils", "honey", "rye", "plums", "jam", "leeks", "rice"]


def random_baskets(random):
    """Between a few and a few hundred baskets, of words, odd names, numbers or codes."""
    names = random.choice(
        [
            PLAIN_NAMES,
            PLAIN_NAMES[:5] + random.sample(ODD_NAMES, 5),
            PLAIN_NAMES[:3] + random.sample(ODD_NAMES, 12),
            [str(number) for number in random.sample(range(1, 60), 12)],
            [f"P{number}" for number in random.sample(range(1, 900), 40)],
        ]
    )
    weights = [1 / rank for rank in range(1, len(names) + 1)]
    names = random.sample(names, len(names))
    count = random.choice([12, 40, 200])
    return [list(dict.fromkeys(random.choices(names, weights, k=random.randint(1, 6)))) for _ in range(count)]


def _numbered(baskets, random):
    spell = random.choice(["{}", "T{}", "90{:04}"]).format
    return [(spell(number), basket) for number, basket in enumerate(baskets, 1)]


def _pairs(baskets, random):
    return [[id, item] for id, basket in _numbered(baskets, random) for item in basket]


def _items(baskets):
    return sorted({item for basket in baskets for item in basket})


def _padded(baskets, filler=""):
    width = max(map(len, baskets))
    return [basket + [filler] * (width - len(basket)) for basket in baskets]


def _places(baskets, pattern):
    return [pattern.format(place + 1) for place in range(max(map(len, baskets)))]


def _wide(baskets, random, cell, with_ids):
    items = _items(baskets)
    rows = [
        [id, *(cell(item, item in basket) for item in items)] for id, basket in _numbered(baskets, random)
    ]
    return [row[not with_ids :] for row in [["order_id", *items], *rows]]


def _in_cells(baskets, random, join, header):
    return header + [[id, join(basket)] for id, basket in _numbered(baskets, random)]


def _melted(baskets, random):
    items = _items(baskets)
    return [[id, item, item in basket] for id, basket in _numbered(baskets, random) for item in items]


FORMS = {
    "long": lambda b, r: [["order_id", "product"], *_pairs(b, r)],
    "long, other names": lambda b, r: [["Kunde", "Ware"], *_pairs(b, r)],
    "long, no header": _pairs,
    "long among others": lambda b, r: [
        ["qty", "Item", "Invoice No", "price"],
        *([r.randint(1, 3), item, id, r.randint(100, 900) / 100] for id, item in _pairs(b, r)),
    ],
    "long under a title": lambda b, r: [["Sales in May"], [], ["tid", "sku"], *_pairs(b, r)],
    "restarting receipts": lambda b, r: [
        ["date", "receipt", "item"],
        *([f"2026-03-{n // 5 + 1:02}", n % 5 + 1, item] for n, basket in enumerate(b) for item in basket),
    ],
    "melted": lambda b, r: [["order", "item", "value"], *_melted(b, r)],
    "ragged": lambda b, r: b,
    "ragged under a title": lambda b, r: [["Sales in May"], *b],
    "ragged under a heading": lambda b, r: [["items"], *b],
    "ragged after ids": lambda b, r: [[id, *basket] for id, basket in _numbered(b, r)],
    "padded": lambda b, r: _padded(b),
    "padded under places": lambda b, r: [_places(b, "Item {}"), *_padded(b)],
    "padded with NaN": lambda b, r: [_places(b, "V{}"), *_padded(b, "NaN")],
    "true/false": lambda b, r: _wide(b, r, lambda _, bought: bought, False),
    "0/1 with ids": lambda b, r: _wide(b, r, lambda _, bought: int(bought), True),
    "t or ?": lambda b, r: _wide(b, r, lambda _, bought: "t" if bought else "?", False),
    "quantities": lambda b, r: _wide(b, r, lambda _, bought: bought * r.randint(1, 4), True),
    "cell is name": lambda b, r: _wide(b, r, lambda item, bought: item * bought, False),
    "JSON in cells": lambda b, r: _in_cells(b, r, json.dumps, [["id", "items"]]),
    "Python in cells": lambda b, r: _in_cells(b, r, repr, []),
    "joined in cells": lambda b, r: _in_cells(b, r, ";".join, [["order", "goods"]]),
    "joined, no header": lambda b, r: _in_cells(b, r, ";".join, []),
}
