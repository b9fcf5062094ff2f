"""Finding the header among the first rows of a text file or a sheet."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence, Set

from ..findings import DataError
from .names import ID_NAME, INDEX_NAME, ITEM_NAME, TRUTH, UNKNOWN, key, loose, shape
from .options import Options

Row = list[str]
_TOP = 30
"""How far down a header may be."""


def is_numbered(names: Sequence[str]) -> bool:
    """Whether these are the places of a padded basket.

    >>> is_numbered(["Item 1", "Item 2"]), is_numbered(["0", "1", "2"]), is_numbered(["Q1", "Q2"])
    (True, True, False)
    """
    parts = [re.fullmatch(r"(|v|col|column|field|items?|products?)(\d{1,6})", loose(name)) for name in names]
    numbers = [int(part[2]) for part in parts if part]
    return len(numbers) == len(names) > 1 and numbers in ([*range(len(names))], [*range(1, len(names) + 1)])


def find_header(rows: Sequence[Row], options: Options) -> int | None:
    """Which of these clean rows names the columns, if one does. Only titles may come before it."""
    if named := {loose(name) for name in options.named if not name.isdecimal()}:
        for number, row in enumerate(rows[:_TOP]):
            if named <= set(map(loose, row)):
                return number
    seen = Counter(cell for row in rows for cell in set(row))
    copies = Counter(map(tuple, rows))  # files that were joined repeat their header
    fields = set(map(loose, options.targets.fields)) if options.targets else set()
    best, top_score = None, (0, 0)
    for number, row in enumerate(rows[:_TOP]):
        below, filled = [other for other in rows[number + 1 :] if other != row], list(filter(None, row))
        new = [
            loose(cell)
            for cell in filled
            if seen[cell] == copies[tuple(row)] and key(cell) not in options.known
        ]
        roles = sum(name in fields or _has_role(name) for name in new)
        if len(filled) == 1 and (number or not any(map(ITEM_NAME.fullmatch, new))):
            roles = 0
        if _heads_flags(row, below) or _heads_places(row, below, options.known):
            score = (2 + roles, len(filled))
        elif roles or (options.layout != "baskets" and _heads_columns(row, below, seen, options)):
            score = (1 + roles, len(filled))
        elif _is_data(row, seen, options):
            break
        else:
            continue
        if score > top_score and (best is None or roles or len(filled) > top_score[1]):
            best, top_score = number, score
        if _spans(row, below) and (roles or score[0] > 1):
            break
    return best


def _has_role(name: str) -> bool:
    return bool(name) and any(pattern.fullmatch(name) for pattern in (ID_NAME, ITEM_NAME, INDEX_NAME))


def _is_data(row: Row, seen: Counter[str], options: Options) -> bool:
    filled = [cell for cell in row if cell]
    return any(key(cell) in options.known for cell in filled) or 2 * sum(seen[c] > 1 for c in filled) >= len(
        filled
    )


def _spans(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row names nearly every other row's cells. An index column needs no name."""
    width = max((place + 1 for place, cell in enumerate(row) if cell), default=0)
    fitting = sum(not any(other[width:]) for other in below)
    gaps = [place for place in range(1, width) if not row[place]]
    unnamed = any(place < len(other) and other[place] for place in gaps for other in below)
    return width > 0 and not unnamed and 10 * fitting >= 9 * len(below)


def _heads_flags(row: Row, below: Sequence[Row]) -> bool:
    def is_flag(cell: str) -> bool:
        return key(cell).lower() in TRUTH

    if not below or all(is_flag(cell) or cell.lower() in UNKNOWN for cell in row[1:] or row):
        return False
    if len(row) > 1 and row[0] != shape(row[0]) == shape(below[0][0]) and not is_flag(below[0][0]):
        return False  # an id like the next
    values = {cell for other in below for cell in other[len(row) > 1 :]}
    fits = _spans(row, below) or _spans(row, [other[1:] for other in below])
    wide = 2 * sum(len(other) >= len(row) for other in below) > len(below)
    return (
        fits
        and wide
        and any(map(is_flag, values))
        and all(is_flag(v) or v.lower() in UNKNOWN for v in values)
    )


def _heads_places(row: Row, below: Sequence[Row], known: Set[str]) -> bool:
    names = [cell for cell in row if cell and not _has_role(loose(cell))]
    if not is_numbered(names):
        return False
    start = row.index(names[0])
    if not any(shape(cell) == shape(names[0]) for other in below[:100] for cell in other[start:]):
        return known.isdisjoint(names)
    # Numbers above numbers are a first basket, unless they are laid out as pandas pads a frame.
    is_padded = all(len(other) == len(row) for other in below) and not all(other[-1] for other in below)
    return names[0] == "0" and (not row[0] or (is_padded and len(names) == len(row) > 2))


def _heads_columns(row: Row, below: Sequence[Row], seen: Counter[str], options: Options) -> bool:
    """Whether a row of unfamiliar names is unlike the even rows under it."""
    filled = [cell for cell in row if cell]
    if len(filled) < 2 - (options.layout == "table") or not below:
        return False
    if all(len(other) == len(row) + 1 for other in below):  # R gives the row names no header
        below = [other[1:] for other in below]
    if any(seen[cell] > 1 for cell in filled) or not _spans(row, below):
        return False
    if 10 * sum(len(other) >= len(filled) for other in below) < 9 * len(below):
        return False
    for place, cell in enumerate(row):
        under = [other[place] for other in below[:100] if place < len(other) and other[place]]
        if key(cell) in options.known and not any(key(value).lower() in TRUTH for value in under):
            return False
        if shape(cell) != cell and shape(cell) in map(shape, under):
            return False
    values = [cell for other in below for cell in other if cell]
    return bool(options.layout) or len(set(values)) < len(values) or any(shape(v) != v for v in values)


def refuse_title(rows: Sequence[Row], numbers: Sequence[int], options: Options) -> None:
    """In a file of baskets nothing marks a title, and counting one would change every support."""
    gap = next((n for n in range(1, min(len(rows), 8)) if numbers[n] > numbers[n - 1] + 1), 0)
    if rows and rows[0][0].startswith(("# ", "```")):
        gap = gap or 1
    top = {key(cell) for row in rows[:gap] for cell in row if cell}
    rest = [key(cell) for row in rows[gap:] for cell in row if cell]
    is_telling = top and (options.known or len(set(rest)) < len(rest))
    if is_telling and options.layout is None and top.isdisjoint(rest) and top.isdisjoint(options.known):
        raise DataError(
            f"row {numbers[0]} ({next(filter(None, rows[0]), '')!r}) may be a title or a basket: "
            "remove a title, or give --layout baskets to count it"
        )
