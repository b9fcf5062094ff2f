"""The model's items that some data lacks, and what it has that is nearly them."""

from __future__ import annotations

from html import unescape

import numpy as np
import polars as pl

from ..errors import DataError
from ..findings import Finding
from ..int_sets import Mask
from ..model import AssociationModel
from ..model.item_bindings import ItemBindings
from ..model.item_names import keys
from ..wording import first_few


def absent_findings(model: AssociationModel, found: Mask, names: pl.Series) -> list[Finding]:
    """What the data's item `names` lack of the model's items in use, and which of them nearly match."""
    targets = ItemBindings(model)
    rows = np.flatnonzero(targets.used)
    ours = pl.Series(targets.names, dtype=pl.String)
    meant = pl.Series(
        [unescape(name) if "&" in name else name for name in ours.gather(rows)], dtype=pl.String
    )
    others = names.filter(~keys(names).is_in(keys(ours).implode())).sort()
    near = near_misses(meant, others)
    findings = []
    for place in np.flatnonzero(~found[rows] | near.is_not_null().to_numpy()).tolist():
        row, other = int(rows[place]), near[place]
        value, hint = (
            model.items[row].value,
            other and "items match by their exact text, letter case included",
        )
        if other and meant[place] != ours[row]:
            hint = "R's pmml package escapes names twice: correct the name in the model"
        rest = (*model.itemsets.item_place(row), hint, {"item": value, "near": other})
        if not found[row]:
            message = f"item {value!r} is never in the data" + (f", which has {other!r}" if other else "")
            findings.append(Finding("warning", "item-absent", message, *rest))
        elif meant[place] == ours[row] and "=" not in value:
            message = f"the data has {other!r} as well as {value!r}, and they are counted apart"
            findings.append(Finding("note", "item-near-miss", message, *rest))
    if len(rows) and not found.any():
        misses = [
            f"{f.details['item']!r} is not {f.details['near']!r}" for f in findings if f.details["near"]
        ]
        wanted, there = (
            first_few(list(map(repr, side))) or "no items" for side in (ours.gather(rows), names)
        )
        advice = first_few(misses) or "check the file, --layout, --item-column and --separator"
        raise DataError(f"none of the model's items ({wanted}) is in the data ({there}): {advice}")
    return findings


def near_misses(names: pl.Series, others: pl.Series) -> pl.Series:
    """For each name, the first of the others that is nearly it, or null."""
    known = pl.DataFrame({"like": _likeness(others), "near": others}).unique("like", keep="first")
    return pl.DataFrame({"like": _likeness(names)}).join(known, "like", "left", maintain_order="left")["near"]


def _likeness(names: pl.Series) -> pl.Series:
    """Names without letter case, accents and, unless they are numbers, punctuation and spaces."""
    folded = names.str.normalize("NFKD").str.to_lowercase()
    bare = folded.str.replace_all(r"[\W_\p{M}]+", "")
    return bare.zip_with(bare.str.contains(r"\D"), folded)
