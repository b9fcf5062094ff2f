"""Finding the header among the first rows of a text file or a sheet."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import chain

from ...errors import DataError
from ...finding_codes.data import FIRST_ROW_COUNTED
from ...findings import Finding
from ...model.item_names import TRUTH, UNKNOWN, clean, key, loose
from ...wording import option
from ..options import ReadOptions
from .column_names import ID_NAME, INDEX_NAME, ITEM_NAME, PLACE_NAME, shape

Row = list[str]
_TOP = 30
"""How far down a header may be."""
_LONE_NAME = re.compile(f"{ITEM_NAME.pattern}|baskets?|transactions?")


def is_numbered(names: Sequence[str]) -> bool:
    """Whether these are the places of a padded basket.

    >>> is_numbered(["Item 1", "Item 2"]), is_numbered(["0", "1", "2"]), is_numbered(["Q1", "Q2"])
    (True, True, False)
    """
    parts = [re.fullmatch(r"(|v|col|column|field|items?|products?)(\d{1,6})", loose(name)) for name in names]
    numbers = [int(part[2]) for part in parts if part]
    return len(numbers) == len(names) > 1 and numbers in ([*range(len(names))], [*range(1, len(names) + 1)])


def find_header(rows: Sequence[Row], options: ReadOptions) -> int | None:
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
        goods = {cell for cell in filled if not (cell.isdecimal() or _has_role(loose(cell)))}
        if len(filled) == 1 or 2 * len(goods.intersection(chain(*below))) >= len(filled):
            roles = 0  # a title, or a basket with a "ticket" in it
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
    lone = list(filter(None, chain(*rows[:1])))
    if best is None and len(lone) == 1 and _LONE_NAME.fullmatch(loose(lone[0])):
        return 0 if seen[lone[0]] == copies[tuple(rows[0])] and key(lone[0]) not in options.known else None
    return best


def _has_role(name: str) -> bool:
    return bool(name) and any(pattern.fullmatch(name) for pattern in (ID_NAME, ITEM_NAME, INDEX_NAME))


def _is_value(cell: str) -> bool:
    return key(cell).isdecimal() or cell.lower() in TRUTH


def _is_data(row: Row, seen: Counter[str], options: ReadOptions) -> bool:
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
    names = [name for name in names if PLACE_NAME.fullmatch(loose(name))] or names
    if not is_numbered(names):
        return False
    start = row.index(names[0])
    if not any(shape(cell) == shape(names[0]) for other in below[:100] for cell in other[start:]):
        return known.isdisjoint(names)
    # Numbers above numbers are a first basket, unless they are laid out as pandas pads a frame.
    is_padded = all(len(other) == len(row) for other in below) and not all(other[-1] for other in below)
    return names[0] == "0" and (not row[0] or (is_padded and len(names) == len(row) > 2))


def _heads_columns(row: Row, below: Sequence[Row], seen: Counter[str], options: ReadOptions) -> bool:
    """Whether a row of unfamiliar names is unlike the even rows under it."""
    filled = [cell for cell in row if cell]
    if len(filled) < 2 - (options.layout == "table") or not below:
        return False
    if all(len(other) == len(row) + 1 for other in below):  # R gives the row names no header
        below = [other[1:] for other in below]
    columns = [[other[n] for other in below[:100] if n < len(other) and other[n]] for n in range(len(row))]
    # A name may be a value in another column too, if a word above numbers shows that this is no basket.
    is_typed = any(
        len(under) > 2 and not _is_value(cell) and all(map(_is_value, under))
        for cell, under in zip(row, columns, strict=True)
        if cell
    )
    if sum(seen[cell] > 1 for cell in filled) > is_typed or not _spans(row, below):
        return False
    if 10 * sum(len(other) >= len(filled) for other in below) < 9 * len(below):
        return False
    for cell, under in zip(row, columns, strict=True):
        if key(cell) in options.known and not any(key(value).lower() in TRUTH for value in under):
            return False
        if shape(cell) != cell and shape(cell) in map(shape, under):
            return False
    values = [cell for other in below for cell in other if cell]
    return bool(options.layout) or len(set(values)) < len(values) or any(shape(v) != v for v in values)


def _stands_out(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row is a lone cell that reads like a heading, above rows that do not."""
    title, *others = list(filter(None, row)) or [""]
    seen = Counter(filter(None, chain(*below)))
    if others or not seen or (shape(title) != title and shape(title) in map(shape, seen)):
        return False
    if _has_role(loose(title)) or title.count(" ") > max(cell.count(" ") for cell in seen):
        return True
    # How often a basket has nothing in common with the others tells how likely the first is to be one.
    strangers = sum(all(seen[cell] < 2 for cell in other) for other in below)
    return len(below) >= 20 and 100 * strangers <= len(below)


def check_first_row(rows: Sequence[Row], numbers: Sequence[int], options: ReadOptions) -> list[Finding]:
    """In a file of baskets nothing marks a title or a header, and counting one would change every support."""
    if all(len(row) == 1 for row in rows):  # each cell may hold a whole basket
        rows = [list(map(clean, re.split("[,;|]", row[0]))) for row in rows]
    gap = next((n for n in range(1, min(len(rows), 8)) if numbers[n] > numbers[n - 1] + 1), 0)
    if rows and (rows[0][0].startswith(("# ", "```")) or _stands_out(rows[0], rows[1:])):
        gap = gap or 1
    top = {key(cell) for row in rows[:gap] for cell in row if cell}
    rest = [key(cell) for row in rows[gap:] for cell in row if cell]
    is_telling = top and (options.known or len(set(rest)) < len(rest))
    is_title = is_telling and top.isdisjoint(rest) and top.isdisjoint(options.known)
    is_header = options.layout == "baskets" and find_header(rows, replace(options, layout=None)) == 0
    if not (is_title or is_header):
        return []
    first = next(filter(None, rows[0]), "")
    row = f"row {numbers[0]} ({first!r})"
    if options.layout is None:
        is_lone = gap == len(top) == 1 and first[0] not in "#`"
        skip = f"give {option('item_column', first)} to skip a title" if is_lone else "remove a title"
        raise DataError(
            f"{row} may be a title or a basket: {skip}, or give {option('layout', 'baskets')} to count it"
        )
    message = f"counted {row} as a basket, though it looks like a header or a title"
    return [FIRST_ROW_COUNTED.finding(message)]
