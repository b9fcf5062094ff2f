"""What a misreading looks like in the result: one table of symptoms, however the reading was chosen."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from ...model.item_names import TRUTH, UNKNOWN, key, keys, truth
from ...wording import first_few, option
from ..options import ReadOptions
from .column_names import ID_NAME, INDEX_NAME, is_numbered
from .columns import NUMBER
from .layouts import LongRows, QuantityTable, TableRows
from .list_cells import is_literal
from .outcome import Outcome
from .tables import WORDS_OR_FLAGS

_CODE_PAGES = ("cp1250", "cp1251", "cp1253", "cp1254", "cp1257", "iso8859-2", "mac-roman", "cp850")


@dataclass(frozen=True)
class Symptom:
    message: str
    remedy: Mapping[str, Any] = field(default_factory=dict)
    """Options that may cure it."""
    settled_by: tuple[str, ...] = ()
    """The `ReadOptions` that spell out what it doubts."""

    def stops(self, options: ReadOptions) -> bool:
        return not any(getattr(options, name) for name in self.settled_by)


def joined_names(outcome: Outcome) -> Symptom | None:
    """A name is other names joined. Where each basket has one item, any mark or shared word shows that."""
    names = _names(outcome)
    marked = _unknown(outcome, names.filter(names.str.contains(r"\w.*[,;|\t]|[,;|\t].*\w")))
    parts = marked.str.replace_all("[;|\t]", ",").str.split(",").list.eval(pl.element().str.strip_chars())
    joined = marked.filter(
        parts.list.eval(pl.element().is_in(pl.concat([names, pl.Series([""])]).implode())).list.all()
    )
    if (
        not len(joined)
        and outcome.largest == 1 < outcome.transactions
        and outcome.is_complete
        and not _is_table(outcome)
    ):
        words = names.str.extract_all(r"\w+").list.unique().explode(empty_as_null=True).drop_nulls()
        is_shared = pl.element().is_in(words.filter(words.is_duplicated()).implode())
        phrases = _unknown(outcome, names.filter(names.str.contains(r"\w\W+\w")))
        joined = marked.append(
            phrases.filter(phrases.str.extract_all(r"\w+").list.eval(is_shared).list.any())
        )
    return (
        Symptom(f"{joined[0]!r} looks like several items, as if there were a basket in each cell")
        if len(joined)
        else None
    )


def glued_ids(outcome: Outcome) -> Symptom | None:
    """An id and the first item were not parted, as in `T1: bread`."""
    names, ids = _names(outcome), outcome.last.ids
    texts = names.filter(names.str.contains(r"^\S*\d\s*[:;|\t]"))
    if ids is not None and outcome.reading.layout == "baskets" and len(outcome.reading.ids) == 1:
        texts = texts.append(ids.filter(ids.str.contains(r"^\S*\d\s*[:;|\t ]")))
    rest = texts.str.replace(r"^\S*?\d\s*[:;|\t ]\s*", "")
    glued = _unknown(outcome, texts.filter(rest.is_in(names.implode()) | texts.str.ends_with(":")))
    return Symptom(f"{glued[0]!r} looks like an id and an item in one cell") if len(glued) else None


def kept_brackets(outcome: Outcome) -> Symptom | None:
    """A list was cut at its commas, or not opened at all."""
    names = _unknown(outcome, _names(outcome))
    opened = names.filter(names.str.contains(r"^(\w*\()?[\[{(][^\])}]*$"))
    closed = names.filter(names.str.contains(r"^[^\[{(]*[\])}]+$"))
    whole = names.filter(names.str.contains(r"['\"][\])}]+$"))
    odd = opened if len(opened) and len(closed) else whole.filter(is_literal(whole))
    return (
        Symptom(f"the item {odd[0]!r} keeps the bracket of a list")
        if len(odd) and not _is_table(outcome)
        else None
    )


def only_true_and_false(outcome: Outcome) -> Symptom | None:
    names = _names(outcome)
    if not (outcome.reading.spread and outcome.is_complete and len(names) <= len(UNKNOWN)):
        return None
    is_flags = {truth(name) for name in names if name.lower() not in UNKNOWN} == {True, False}
    return (
        Symptom(f"the only items are {first_few(names, repr)}, as in a true/false table")
        if is_flags
        else None
    )


def padding_words(outcome: Outcome) -> Symptom | None:
    """A word such as NA only ever comes after a row's last item."""
    targets = outcome.sample.targets
    declared = {
        key(word) for each in (targets.fields.values() if targets else ()) for word in each.missing_values
    }
    words = sorted((outcome.padding - outcome.inner - declared) & set(keys(_names(outcome))))
    if words and outcome.is_complete and len(outcome.row_lengths) == 1:
        remedy = {"missing_values": [*outcome.reading.missing_values, *words]}
        return Symptom(f"{first_few(words, repr)} only ever pads the end of a row", remedy)
    return None


def spoilt_flags(outcome: Outcome) -> Symptom | None:
    """Beside true/false columns, one has true, false and something else. A table model knows its own."""
    reading, targets = outcome.reading, outcome.sample.targets
    if not (isinstance(reading, TableRows) and reading.flags) or (targets and targets.is_table):
        return None
    assert outcome.items is not None
    for (name,), rows in outcome.items.drop_nulls("category").group_by("field", maintain_order=True):
        if strays := _strays(rows["category"]):
            remedy = {"missing_values": [*reading.missing_values, *strays]}
            return Symptom(f"column {name!r} has {first_few(strays, repr)} among true and false", remedy)
    return None


def _strays(categories: pl.Series) -> list[str]:
    """What there is besides true and false, unless those are just two of several numbers or words."""
    truths = categories.filter(categories.str.to_lowercase().is_in(list(TRUTH)))
    if set(map(truth, truths)) != {True, False} or WORDS_OR_FLAGS & set(truths):
        return []
    is_numbers = truths.str.contains(NUMBER).all()
    strays = sorted(value for value in categories if truth(value) is None and value.lower() not in UNKNOWN)
    return [] if is_numbers and all(re.fullmatch(NUMBER, value) for value in strays) else strays


def names_are_items(outcome: Outcome) -> Symptom | None:
    """Unless told otherwise, pandas and polars take a file's first line for its header."""
    sample = outcome.sample
    titled = [c for c in sample.of(outcome.reading.items) if sample.is_titled(c) and not c.name.isdecimal()]
    names = set(keys(_names(outcome))) | sample.options.known if outcome.reading.spread and titled else set()
    eaten = [column.name for column in titled if key(column.name) in names and column.values - {column.name}]
    if eaten and sample.options.header == "auto":
        return Symptom(
            f"the columns' names ({first_few(eaten, repr)}) are items, so a basket was taken for a header: "
            "pass the original file, or read it with header=None"
        )
    return None


def header_is_a_basket(outcome: Outcome) -> Symptom | None:
    """The frame's header was a title."""
    if not (outcome.reading.spread and outcome.sample.is_named):
        return None
    columns = outcome.sample.of(outcome.reading.items)
    first = [cell for column in columns for cell in column.cells[:1] if cell and not cell.isdecimal()]
    if is_numbered(first) and not any(column.cells[1:].is_in(first).any() for column in columns):
        return Symptom("the first row is the real header, below a title: pass the original file")
    return None


def every_item_in_every_basket(outcome: Outcome) -> Symptom | None:
    """A table was melted into rows, and another column says what was bought."""
    reading, count = outcome.reading, len(_names(outcome))
    beside = [
        column for column in outcome.sample.content if column.name not in (*reading.ids, *reading.items)
    ]
    is_full = outcome.is_complete and min(count, outcome.transactions) > 1
    is_full = is_full and outcome.occurrences == outcome.transactions * count
    if is_full and isinstance(reading, LongRows) and reading.quantity is None:
        for column in beside:
            if column.is_quantity and (not column.is_full or False in map(truth, column.values)):
                return Symptom("every basket has every item", {"quantity_column": column.name})
    return None


def nothing_bought(outcome: Outcome) -> Symptom | None:
    for name, lowest in outcome.lowest.items():
        if lowest <= 0:
            what = "returned goods" if lowest < 0 else "rows with nothing bought"
            return Symptom(
                f"{what} would count as purchases: {name!r} goes down to {lowest:g}",
                {"quantity_column": name},
            )
    return None


def returns_in_table(outcome: Outcome) -> Symptom | None:
    columns = outcome.sample.of(outcome.reading.items) if isinstance(outcome.reading, QuantityTable) else []
    below = [column.name for column in columns if any(value.startswith("-") for value in column.others)]
    is_guess = outcome.sample.options.layout is None
    return (
        Symptom(f"{first_few(below, repr)} has returns, which give no item") if below and is_guess else None
    )


def rounded_numbers(outcome: Outcome) -> Symptom | None:
    for texts in (outcome.last.ids, None if _is_table(outcome) else _names(outcome)):
        odd = [] if texts is None else texts.filter(texts.str.contains(r"\b\d[.,]\d+[Ee]\+\d\d\b"))
        if len(odd):
            return Symptom(f"a spreadsheet has rounded long numbers, such as {odd[0]!r}: export them as text")
    return None


def restarting_ids(outcome: Outcome) -> Symptom | None:
    """One id has several dates or stores."""
    ids = outcome.ids
    pairs = {name: pl.DataFrame([ids["\0hash"], ids[name]]).drop_nulls().unique() for name in ids.columns[1:]}
    if varying := [name for name, rows in pairs.items() if rows["\0hash"].is_duplicated().any()]:
        message = f"one {outcome.reading.ids[0]!r} goes with more than one {' and '.join(map(repr, varying))}"
        return Symptom(message, {"id_column": [*outcome.reading.ids, *varying]})
    return None


def repeated_ids(outcome: Outcome) -> Symptom | None:
    """Each row is taken for a transaction, but some share an id."""
    sample, ids = outcome.sample, outcome.sample.of(outcome.reading.ids)
    if outcome.reading.layout == "long" or len(ids) != 1 or (sample.targets and sample.targets.is_table):
        return None
    is_id = ids[0].name and (ids[0].is_called(ID_NAME, INDEX_NAME) or ids[0] in sample.named_ids)
    if is_id and outcome.ids["\0hash"].is_duplicated().any():
        return Symptom(f"several rows have the same {ids[0].name!r}")
    return None


def wrong_code_page(outcome: Outcome) -> Symptom | None:
    """The file passed for Windows-1252, but is garbled, or fits the model in another code page."""
    known = outcome.sample.options.known
    if not any(note.code == "encoding-guessed" for note in outcome.sample.source.notes):
        return None
    names = pl.concat([_names(outcome), pl.Series(list(outcome.sample.all), dtype=pl.String)])
    odd = [name for name in _unknown(outcome, names) if not name.isascii()]
    wanted = known | {part for name in known for part in name.split("=")}
    found = {
        page: [
            (name, other) for name in odd if (other := _recoded(name, page)) != name and key(other) in wanted
        ]
        for page in _CODE_PAGES
    }
    page = max(found, key=lambda page: len(found[page]))
    if found[page]:
        name, other = found[page][0]
        return Symptom(f"{name!r} is the model's {other!r} in another encoding", {"encoding": page})
    if garbled := [name for name in odd if re.search(r"[^\0-\x7f]{4}", name)]:
        return Symptom(
            f"{garbled[0]!r} is neither Unicode nor western Windows text: give {option('encoding')}"
        )
    return None


_ITEMS, _IDS = ("layout", "items", "item_separator"), ("ids",)
SYMPTOMS: tuple[tuple[Callable[[Outcome], Symptom | None], tuple[str, ...]], ...] = (
    (wrong_code_page, ("encoding",)),
    (rounded_numbers, _IDS),
    (kept_brackets, _ITEMS),
    (glued_ids, _ITEMS),
    (joined_names, _ITEMS),
    (only_true_and_false, _ITEMS),
    (names_are_items, _ITEMS),
    (header_is_a_basket, _ITEMS),
    (padding_words, _ITEMS),
    (spoilt_flags, _ITEMS),
    (every_item_in_every_basket, _ITEMS),
    (nothing_bought, _ITEMS),
    (returns_in_table, _ITEMS),
    (restarting_ids, _IDS),
    (repeated_ids, ("layout",)),
)
"""Each with the `ReadOptions` that spell out what it doubts. Any of them makes it a mere warning."""


def symptoms(outcome: Outcome) -> Iterator[Symptom]:
    return (replace(found, settled_by=names) for check, names in SYMPTOMS if (found := check(outcome)))


def _is_table(outcome: Outcome) -> bool:
    return isinstance(outcome.reading, TableRows)


def _names(outcome: Outcome) -> pl.Series:
    """The items, or a table's categories."""
    assert outcome.items is not None
    return outcome.items["category" if _is_table(outcome) else "value"].drop_nulls().alias("name").clone()


def _unknown(outcome: Outcome, names: pl.Series) -> pl.Series:
    """The model vouches for its own items."""
    known = outcome.sample.options.known
    if _is_table(outcome):
        known = {name.partition("=")[2] for name in known}
    return names.filter(~keys(names).is_in(list(known))) if known and len(names) else names


def _recoded(name: str, code_page: str) -> str:
    return name.encode("cp1252", "replace").decode(code_page, "replace")
