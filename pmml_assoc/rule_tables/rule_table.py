"""A table of rules or itemsets, from whichever tool, as the model that it states."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..data.cells import distinct_rows
from ..data.layout.list_cells import NAMES, are_literals
from ..errors import ModelError
from ..int_sets import IntSets
from ..measures import MEASURES
from ..model import AssociationModel, Field, Item, ItemSetColumns, RuleColumns
from ..model.fields import fields_for
from ..model.frames import DETAILS
from ..model.item_names import loose, text
from ..wording import first_few
from .headings import MLXTEND, SIDES, names_rules, role_of
from .model_settings import in_table
from .side_cells import doubtful_comma, names_in

_RULE = r"(?s)^\s*(\{.*?\})\s*[=-]>\s*(\{.*\})\s*$"


@dataclass(frozen=True)
class RuleTable:
    table: pl.DataFrame
    """The columns that we know, under our own names."""
    headings: frozenset[str]

    @classmethod
    def of(cls, frame: pl.DataFrame) -> RuleTable:
        if not frame.width:
            frame = pl.DataFrame(schema={"antecedent": NAMES, "consequent": NAMES})
        if not names_rules(frame.columns):
            raise ModelError(
                "expected the columns antecedent and consequent, lhs and rhs, rules, or items, "
                f"but there are {first_few(frame.columns, repr)}"
            )
        columns: dict[str, pl.Series] = {}
        for column in frame:
            if role := role_of(column.name):
                columns.setdefault(role, column)
        if "antecedent" not in columns and "rule" in columns:
            cells = text(columns["rule"])
            if len(odd := (~cells.str.contains(_RULE).fill_null(False)).arg_true()):
                raise ModelError(
                    f"row {odd[0] + 1:,} has {cells[odd[0]]!r} for a rule such as {{a}} => {{b}}"
                )
            columns |= {"antecedent": cells.str.extract(_RULE, 1), "consequent": cells.str.extract(_RULE, 2)}
        return cls(pl.DataFrame(columns), frozenset(map(loose, frame.columns)))

    @property
    def sides(self) -> tuple[str, ...]:
        return SIDES[:2] if set(SIDES[:2]) <= set(self.table.columns) else SIDES[2:]

    @property
    def has_bare_commas(self) -> bool:
        """Whether there are commas, and no quotes to say where a name ends."""
        texts = (side.drop_nulls() for side in self.table[list(self.sides)] if side.dtype == pl.String)
        return any(cells.str.contains(",").any() and not are_literals(cells) for cells in texts)

    @property
    def doubtful_comma(self) -> str | None:
        from_r = self.headings & {"rules", "lhs", "items"} and self.has_bare_commas
        return doubtful_comma(self.table[list(self.sides)].get_columns()) if from_r else None

    @property
    def may_be_positions(self) -> bool:
        """Whether it is mlxtend's, with the small whole numbers that stand for columns without names."""
        cells = self.table[self.sides[0]]
        if not (self.headings & MLXTEND and len(cells)):
            return False
        if cells.dtype == pl.String:
            return (
                not cells.str.replace_all(r"frozenset|np\.u?int", "").str.contains(r"[^\d\s,()\[\]{}]").any()
            )
        return cells.explode().dtype.is_numeric()

    def model(self, known: Collection[str] = ()) -> AssociationModel:
        """`known` are the names that have commas in them."""
        items, sets = self._sets(known)
        fields = None
        if "group_field" in self.table and len(self.table):
            fields = (Field(self.table["group_field"][0], usage="group"), *fields_for(items))
        elif "model_kind" in self.table and self.table["model_kind"].first() == "table":
            fields = fields_for(in_table(items))
        ids = self.table.get_column("rule_id" if "rule_id" in self.table else "id", default=None)
        own = {} if ids is None else {"id": text(ids).replace("", None)}
        stated = {name: self.numbers(name) for name in MEASURES}
        if len(sets) == 1:
            itemsets = ItemSetColumns.of(items, sets[0], support=stated["support"], **own)
            if len(again := np.flatnonzero(sets[0].normalised().labels() != np.arange(len(itemsets)))):
                raise ModelError(f"row {again[0] + 1:,} repeats the itemset {itemsets[int(again[0])]}")
            rules = RuleColumns.of(itemsets, np.empty(0, np.int32), np.empty(0, np.int32))
            return AssociationModel(rules, fields=fields)
        rules = RuleColumns.between(items, sets[0], sets[1], **stated, **own)
        support = np.full(len(rules.itemsets), np.nan)
        for side, rows in zip(self.sides, (rules.antecedents, rules.consequents), strict=True):
            shares = self.numbers(f"{side}_support").to_numpy()
            support[rows[~np.isnan(shares)]] = shares[~np.isnan(shares)]
        return AssociationModel(
            RuleColumns(rules.itemsets.with_columns(support=support), rules.table, {}), fields=fields
        )

    def numbers(self, name: str) -> pl.Series:
        if name not in self.table:
            return pl.Series(name, dtype=pl.Float64).clear(len(self.table))
        if (column := self.table[name]).dtype == pl.Float64 and not column.is_infinite().any():
            return column.fill_nan(None)
        # Through text, so that a single-precision number keeps the digits that it had.
        cells = text(column).str.strip_chars()
        cells = cells.set(cells.str.to_lowercase().is_in(["", "na", "nan", "null", "none"]), None)
        values = (
            cells.str.replace(",", ".", literal=True)
            .str.replace(r"\s*%$", "e-2")
            .cast(pl.Float64, strict=False)
        )
        if len(odd := (~values.is_finite().fill_null(False) & cells.is_not_null()).arg_true()):
            raise ModelError(f"row {odd[0] + 1:,} has {cells[odd[0]]!r} for {name}, which is not a number")
        return values

    @property
    def number_of_transactions(self) -> int | None:
        """As the table states it, or as its counts and supports determine it."""
        if len(stated := self.numbers("number_of_transactions").drop_nulls().unique().sort()) > 1:
            raise ModelError(
                f"the table has several numbers of transactions: {first_few(stated, '{:g}'.format)}"
            )
        if len(stated):
            return int(stated[0])
        counts, support = self.numbers("count").to_numpy(), self.numbers("support").to_numpy()
        if not (rows := (counts > 0) & (support > 0)).any():
            return None
        n = round(counts[rows].sum() / support[rows].sum())
        # Rounded supports would fit a wrong number just as well.
        return n if np.allclose(counts[rows] / n, support[rows], rtol=min(1e-6, 0.1 / n), atol=0) else None

    def _sets(self, known: Collection[str]) -> tuple[list[Item], list[IntSets]]:
        """The items, sorted, and each side as sorted sets of them."""
        sides = [self._lists(side, NAMES, known) for side in self.sides]
        columns = {"value": _flat(sides)}
        for detail, kind in DETAILS.items():
            if all(f"{side}_{detail}" in self.table for side in self.sides):
                lists = [self._lists(f"{side}_{detail}", pl.List(kind)) for side in self.sides]
                if any((a.list.len() != b.list.len()).any() for a, b in zip(sides, lists, strict=True)):
                    raise ModelError(f"the columns of {detail} must have one entry for each item beside them")
                columns[detail] = _flat(lists)
        members = pl.DataFrame(columns)
        if members["value"].has_nulls():
            raise ModelError("an item has no name")
        first, codes = distinct_rows(members.select(pl.exclude("mapped_value", "weight")))
        distinct = members[first].with_row_index("code").sort(members.columns)
        items = [Item(**row) for row in distinct.drop("code").iter_rows(named=True)]
        codes = np.argsort(distinct["code"].to_numpy())[codes]
        parts = np.split(codes, np.cumsum([side.list.len().sum() for side in sides]))
        return items, [
            IntSets.from_sizes(side.list.len().to_numpy(), part).normalised()
            for side, part in zip(sides, parts, strict=False)
        ]

    def _lists(self, name: str, kind: pl.List, known: Collection[str] = ()) -> pl.Series:
        column = self.table[name]
        if not column.dtype.is_nested():
            column = text(column)
            column = column.set(column.str.strip_chars() == "", None)
        if column.has_nulls():
            row = column.is_null().arg_true()[0]
            raise ModelError(f"row {row + 1:,} has no {name}; write an empty set as [] or {{}}")
        if column.dtype == pl.String:
            column = names_in(column, known)
        try:
            sizes, members = column.cast(pl.List(column.explode().dtype)).list.len(), _flat([column])
            return IntSets.from_sizes(sizes.to_numpy(), []).nest(text(members).cast(kind.inner))
        except pl.exceptions.PolarsError:
            raise ModelError(f"{name} must hold lists of {'names' if kind == NAMES else 'numbers'}") from None


def _flat(columns: list[pl.Series]) -> pl.Series:
    return pl.concat(column.explode(empty_as_null=False, keep_nulls=False) for column in columns)
