"""What some data holds, in a few numbers. It is read in batches, so it may be of any size."""

from __future__ import annotations

from collections import Counter
from itertools import islice
from typing import Any, Unpack

import numpy as np
import polars as pl

from ..findings import Finding
from ..model import AssociationModel
from ..wording import EXAMPLES
from .loading import Data, batches
from .options import ReadingOptions


def summarise(
    data: Data, model: AssociationModel | None, top: int, **reading: Unpack[ReadingOptions]
) -> tuple[dict[str, Any], list[Finding]]:
    """The summary as plain values, with the `top` commonest items, and the notes on the reading."""
    sizes: Counter[int] = Counter()
    counts = pl.DataFrame(schema={"item": pl.String, "count": pl.Int64})
    first_baskets: list[list[str]] = []
    notes: list[Finding] = []
    for batch in batches(data, model, **reading):
        first_baskets += islice(batch, EXAMPLES - len(first_baskets))
        notes += batch.notes
        sizes.update(dict(enumerate(np.bincount(batch.baskets.sizes).tolist())))
        own = np.bincount(batch.baskets.members, minlength=len(batch.items))
        counts = pl.concat([counts, pl.DataFrame({"item": batch.items["value"], "count": own})])
        counts = counts.group_by("item").sum()
    summary = {
        "reading": batch.description,
        "options": dict(batch.options),
        "transactions": sizes.total(),
        "items": len(counts),
        "occurrences": sum(size * count for size, count in sizes.items()),
        "first_baskets": first_baskets,
        "basket_sizes": [{"size": size, "count": count} for size, count in sorted(sizes.items()) if count],
        "commonest_items": counts.sort("count", "item", descending=[True, False]).head(top).to_dicts(),
    }
    return summary, notes
