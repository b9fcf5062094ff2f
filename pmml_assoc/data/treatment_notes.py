"""Notes on what a model's treatments did to some data, since redefining data can make any numbers true."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..finding_codes.data import MISSING_VALUE
from ..finding_codes.fields import ROW_REJECTED, VALUE_REPLACED
from ..findings import Code, Finding
from ..int_sets import IntSets, Mask
from ..model import Field
from ..model.item_names import UNKNOWN, key, text
from ..wording import EXAMPLES, plural
from .coded_transactions import CodedTransactions
from .fields.treatments import Treated


def row_label(data: CodedTransactions, row: int) -> str:
    """A transaction as a message names it: by its id, or else by its position. A header is no row."""
    if data.ids is not None:
        return f"transaction {data.ids[row]!r}"
    return "a row" if data.first_row is None else f"row {data.first_row + row + 1:,}"


@dataclass(frozen=True)
class GivenValues:
    """The values that some data has for one field."""

    data: CodedTransactions
    field: Field
    typed: pl.Series
    rows: IntSets
    """For each transaction, its positions in `typed`."""

    def notes(self, treated: Treated) -> Iterator[Finding]:
        name = repr(self.field.name)
        yield from self._on_missing(treated.missing)
        yield from self._on(
            treated.rejected & ~treated.missing,
            ROW_REJECTED,
            "JPMML would reject ",
            f", where {name} is invalid; here it counts as it is",
        )
        yield from self._on(
            treated.rejected & treated.missing,
            ROW_REJECTED.with_hint("the model requires a value there"),
            "JPMML would reject ",
            f", where {name} is missing",
        )
        replaced = f"replaced an invalid or outlying value of {name}, as the model asks, in "
        yield from self._on(treated.replaced, VALUE_REPLACED, replaced, "")

    def _on(self, marked: Mask, code: Code, before: str, after: str) -> Iterator[Finding]:
        """One finding, which names the first rows that have a marked value."""
        if not marked.any():
            return
        cells = np.flatnonzero(marked[self.rows.members])
        rows, firsts = np.unique(np.searchsorted(self.rows.offsets, cells, "right") - 1, return_index=True)
        if not len(rows):
            return
        values = text(self.typed.gather(self.rows.members[cells[firsts[:EXAMPLES]]])).fill_null("")
        examples = [
            f"{row_label(self.data, row)} ({value!r})"
            for row, value in zip(rows.tolist(), values, strict=False)
        ]
        more = f" and {plural(len(rows) - EXAMPLES, 'more row')}" if len(rows) > EXAMPLES else ""
        message = f"{before}{', '.join(examples)}{more}{after}"
        yield code.finding(message, field=self.field.name, rows=len(rows), value=values[0])

    def _on_missing(self, missing: Mask) -> Iterator[Finding]:
        field, new = self.field, self.field.missing_value_replacement
        if new is None and not field.missing_values:
            return
        used = self.rows.members[missing[self.rows.members]]
        spellings = text(self.typed.gather(used).unique(maintain_order=True))
        for name in dict.fromkeys(key(spelling or "") for spelling in spellings):
            if name or new is not None:
                was, now = repr(name) if name else "empty cells", "no item" if new is None else repr(new)
                message = f"counted {was} as {now}, since the model takes that for missing in {field.name!r}"
                is_rewrite = new is not None and name.lower() not in UNKNOWN
                yield (MISSING_VALUE.with_severity("warning") if is_rewrite else MISSING_VALUE).finding(
                    message
                )
