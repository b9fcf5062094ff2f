"""A table of rules or itemsets, from whichever tool: its columns, and what they show of their source."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..data.layout.list_cells import NAMES, are_literals
from ..errors import ModelError
from ..model.item_names import loose, text
from ..wording import first_few
from .headings import ARULES_HEADINGS, MLXTEND_HEADINGS, RULE_SIDES, names_rules, role_of
from .side_cells import doubtful_comma

_RULE = r"(?s)^\s*(\{.*?\})\s*[=-]>\s*(\{.*\})\s*$"


@dataclass(frozen=True)
class RuleTable:
    columns: pl.DataFrame
    """The columns that we know, under our own names."""
    headings: frozenset[str]
    """What the source calls all of its columns, without case or punctuation."""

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
            columns |= _sides_of(text(columns["rule"]))
        return cls(pl.DataFrame(columns), frozenset(map(loose, frame.columns)))

    @property
    def sides(self) -> tuple[str, ...]:
        """The columns that hold sets: two for rules, and one for itemsets."""
        has_rules = all(side in self.columns for side in RULE_SIDES)
        return RULE_SIDES if has_rules else ("items",)

    @property
    def has_bare_commas(self) -> bool:
        """Whether there are commas, and no quotes to say where a name ends."""
        texts = (side.drop_nulls() for side in self.columns[list(self.sides)] if side.dtype == pl.String)
        return any(cells.str.contains(",").any() and not are_literals(cells) for cells in texts)

    @property
    def doubtful_comma(self) -> str | None:
        """A cell that arules wrote in which a comma may be part of a name, if there is one."""
        if self.headings & ARULES_HEADINGS and self.has_bare_commas:
            return doubtful_comma([self.columns[side] for side in self.sides])
        return None

    @property
    def may_be_positions(self) -> bool:
        """Whether it is mlxtend's, with the small whole numbers that stand for columns without names."""
        cells = self.columns[self.sides[0]]
        if not (self.headings & MLXTEND_HEADINGS and len(cells)):
            return False
        if cells.dtype == pl.String:
            without_type_names = cells.str.replace_all(r"frozenset|np\.u?int", "")
            return not without_type_names.str.contains(r"[^\d\s,()\[\]{}]").any()
        return cells.explode().dtype.is_numeric()

    def numbers(self, name: str) -> pl.Series:
        """A column as numbers, with nulls for what is missing. Decimal commas and percentages are read."""
        if name not in self.columns:
            return pl.Series(name, dtype=pl.Float64).clear(len(self.columns))
        column = self.columns[name]
        if column.dtype == pl.Float64 and not column.is_infinite().any():
            return column.fill_nan(None)
        # Through text, so that a single-precision number keeps the digits that it had.
        cells = text(column).str.strip_chars()
        cells = cells.set(cells.str.to_lowercase().is_in(["", "na", "nan", "null", "none"]), None)
        plain = cells.str.replace(",", ".", literal=True).str.replace(r"\s*%$", "e-2")
        values = plain.cast(pl.Float64, strict=False)
        is_unreadable = cells.is_not_null() & ~values.is_finite().fill_null(False)
        if is_unreadable.any():
            row = is_unreadable.arg_true()[0]
            raise ModelError(f"row {row + 1:,} has {cells[row]!r} for {name}, which is not a number")
        return values

    @property
    def number_of_transactions(self) -> int | None:
        """As the table states it, or as its counts and supports determine it."""
        stated = self.numbers("number_of_transactions").drop_nulls().unique().sort()
        if len(stated) > 1:
            listed = first_few(stated, "{:g}".format)
            raise ModelError(f"the table has several numbers of transactions: {listed}")
        if len(stated) == 1:
            return int(stated[0])
        counts, support = self.numbers("count").to_numpy(), self.numbers("support").to_numpy()
        has_both = (counts > 0) & (support > 0)
        if not has_both.any():
            return None
        counts, support = counts[has_both], support[has_both]
        n: int = round(counts.sum() / support.sum())
        # Rounded supports would fit a wrong number just as well.
        is_exact = np.allclose(counts / n, support, rtol=min(1e-6, 0.1 / n), atol=0)
        return n if is_exact else None


def _sides_of(rules: pl.Series) -> dict[str, pl.Series]:
    """The two sides of rules that are written as `{a} => {b}`."""
    is_rule = rules.str.contains(_RULE).fill_null(False)
    if not is_rule.all():
        row = (~is_rule).arg_true()[0]
        raise ModelError(f"row {row + 1:,} has {rules[row]!r} for a rule such as {{a}} => {{b}}")
    return {"antecedent": rules.str.extract(_RULE, 1), "consequent": rules.str.extract(_RULE, 2)}
