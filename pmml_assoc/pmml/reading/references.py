"""Turns harvested columns into items, itemsets and rules: references resolved, faults kept as findings.

A reference to nothing gets a placeholder, so that every other check can still run on a broken file.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import polars as pl

from ...findings import Finding, RowFindings, Severity
from ...int_sets import Ints, IntSets
from ...measures import MEASURES
from ...model import Item, ItemSetColumns, RuleColumns
from ...model.columns import instances
from ...wording import plural
from .line_numbers import ModelLines
from .parser import Columns, ModelParser

FATAL = ("dangling-reference", "duplicate-id", "missing-reference")
"""Findings that leave a model without one clear meaning."""
PLACEHOLDERS = ("<missing item", "<no value>")
"""How the values of made-up items begin."""


class Resolution:
    def __init__(self, harvest: ModelParser, place: ModelLines) -> None:
        self.place = place
        self.findings: list[Finding | RowFindings] = []
        self.changes: list[Finding] = []
        tables = {kind: self._table(kind, columns) for kind, columns in harvest.columns.items()}
        items, itemsets, references, rules = tables.values()
        self.counts = {"Item": len(items), "Itemset": len(itemsets), "AssociationRule": len(rules)}
        self._require("Item", items["value"])
        self._require("Itemset/ItemRef", references["itemRef"])
        self._require("AssociationRule", rules["consequent"])
        self._check_sizes(itemsets, np.array(harvest.sizes, np.int64))

        (members,), lost_items = self._resolve("Item", items["id"], "Itemset/ItemRef", references["itemRef"])
        sides, lost_sets = self._resolve(
            "Itemset", itemsets["id"], "AssociationRule", rules["antecedent"], rules["consequent"]
        )
        lost = [f"<missing item {id}>" for id in lost_items] + [f"<missing itemset {id}>" for id in lost_sets]
        own_placeholders = np.arange(len(lost_sets)) + len(items) + len(lost_items)
        sizes = harvest.sizes + [1] * len(lost_sets)
        sets = IntSets.from_sizes(sizes, np.concatenate([members, own_placeholders]))
        if rules["antecedent"].has_nulls():
            sets, sides[0] = self._with_empty_antecedents(sets, sides[0], rules["antecedent"])

        added, notes = len(sets) - len(itemsets), references["extensions"]
        columns = itemsets.with_row_index("position").select("id", "support", "extensions", "position")
        built = replace(
            ItemSetColumns.of(
                _items(items, lost), sets, **pl.concat([columns, columns.clear(added)]).to_dict()
            ),
            locate=place,
            printed=harvest.columns["Itemset"].digits,
            member_extensions=notes.extend_constant(None, len(lost_sets)) if notes.count() else None,
        )
        columns = rules.with_row_index("position").select("id", *MEASURES, "extensions", "position")
        printed = harvest.columns["AssociationRule"].digits
        self.rules = replace(
            RuleColumns.of(built, sides[0], sides[1], **columns.to_dict()), printed=printed, locate=place
        )

    def say(self, severity: Severity, code: str, message: str) -> None:
        self.changes.append(Finding(severity, code, message))

    def _table(self, kind: str, columns: Columns) -> pl.DataFrame:
        table, tag = columns.finish(), kind.rpartition("/")[2]
        for name, unreadable in columns.unreadable.items():
            self._report_unreadable(kind, name, unreadable)
        for name, count in columns.foreign.items():
            message = f"moved {name}, which PMML does not have, from {plural(count, tag)} into Extensions"
            self.say("note", "moved-to-extension", message)
        return table

    def _report_unreadable(self, kind: str, name: str, unreadable: pl.DataFrame) -> None:
        self.findings.append(
            RowFindings(
                "error",
                "bad-number",
                range(len(unreadable)),
                lambda n: f"{kind} has {name}={unreadable['text'][n]!r}, which is not a finite number",
                lambda n: self.place(kind, unreadable["row"][n]),
                "write a number with a decimal point, or recompute it from data with fill",
            )
        )
        message = f"left out {name} on {plural(len(unreadable), kind)}, where it was not a finite number"
        self.say("warning", "number-dropped", message)

    def _require(self, kind: str, column: pl.Series) -> None:
        self.findings.append(
            RowFindings(
                "error",
                "missing-reference",
                column.is_null().arg_true(),
                lambda row, name=column.name: f"{kind.rpartition('/')[2]} has no {name}",  # type: ignore[misc]
                lambda row: self.place(kind, row),
                "add the attribute, or remove the element",
            )
        )

    def _check_sizes(self, itemsets: pl.DataFrame, sizes: Ints) -> None:
        ids, declared = itemsets["id"], itemsets["numberOfItems"].to_numpy()
        if len(wrong := np.flatnonzero((declared != sizes) & ~np.isnan(declared))):
            self.findings.append(
                RowFindings(
                    "error",
                    "wrong-count",
                    wrong.tolist(),
                    lambda row: f"Itemset {ids[row]} declares {declared[row]:g} items and has {sizes[row]}",
                    lambda row: self.place("Itemset", row),
                    "convert corrects declared counts",
                )
            )
            message = f"corrected numberOfItems on {plural(len(wrong), 'Itemset')}"
            self.say("note", "count-corrected", message)

    def _resolve(
        self, target: str, ids: pl.Series, kind: str, *references: pl.Series
    ) -> tuple[list[Ints], list[str | None]]:
        """The row that each reference names, and the names that lead nowhere, whose rows come last."""
        known = ids.to_frame("name").with_row_index("row").drop_nulls()
        if known["name"].n_unique() < len(known):
            self.findings.append(
                RowFindings(
                    "error",
                    "duplicate-id",
                    known.filter(~pl.col("name").is_first_distinct())["row"],
                    lambda row: f"{target} id {ids[row]!r} is used twice, so references to it are ambiguous",
                    lambda row: self.place(target, row),
                    f"give each {target} an id of its own",
                )
            )
            known = known.unique("name", keep="first", maintain_order=True)
        names = pl.concat(references)
        rows = names.to_frame("name").join(known, on="name", how="left", maintain_order="left")["row"]
        lost: list[str | None] = []
        if rows.has_nulls():
            ends = np.cumsum([len(column) for column in references])
            for column, end in zip(references, ends, strict=True):
                dangling = rows[end - len(column) : end].is_null() & column.is_not_null()
                self._report_dangling(target, kind, column, dangling.arg_true())
            # The last reference is required, so an absent one gets a placeholder as well.
            unknown = names.filter(rows.is_null() & names.is_not_null()).unique(maintain_order=True)
            lost = [*unknown, *[None] * references[-1].has_nulls()]
            spare = names.replace_strict(
                unknown,
                range(len(ids), len(ids) + len(unknown)),
                default=len(ids) + len(unknown),
                return_dtype=pl.UInt32,
            )
            rows = rows.fill_null(spare)
        return np.split(rows.to_numpy().astype(np.int32), len(references)), lost

    def _report_dangling(self, target: str, kind: str, column: pl.Series, rows: pl.Series) -> None:
        self.findings.append(
            RowFindings(
                "error",
                "dangling-reference",
                rows,
                lambda row: f"{column.name} is {column[row]!r}, and no {target} has that id",
                lambda row: self.place(kind, row),
                f"add the {target}, or correct the reference",
            )
        )

    def _with_empty_antecedents(
        self, sets: IntSets, antecedents: Ints, names: pl.Series
    ) -> tuple[IntSets, Ints]:
        absent = names.is_null()
        self.findings.append(
            RowFindings(
                "error",
                "missing-antecedent",
                absent.arg_true(),
                lambda row: "AssociationRule has no antecedent, and is read as having an empty one",
                lambda row: self.place("AssociationRule", row),
                "convert points it at an empty Itemset",
            )
        )
        message = f"gave an empty antecedent to {plural(int(absent.sum()), 'rule')} that had none"
        self.say("note", "antecedent-added", message)
        if sets.sizes.all():
            sets = IntSets.stack([sets, IntSets.of([[]])])
        return sets, np.where(absent.to_numpy(), np.argmin(sets.sizes), antecedents).astype(np.int32)


def _items(table: pl.DataFrame, placeholders: list[str]) -> list[Item]:
    table = table.rename({"mappedValue": "mapped_value"}).with_columns(
        pl.col("value").fill_null("<no value>")
    )
    columns = {column.name: column.to_list() for column in table if column.count()}
    return instances(Item, len(table), columns) + [Item(value) for value in placeholders]
