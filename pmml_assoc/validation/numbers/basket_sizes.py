"""A maxNumberOfItemsPerTA that the rest of the model shows to be too small."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...finding_codes.validation import BASKET_SIZE
from ...findings import RowFindings
from ...model.provenance import about_model
from ...wording import plural
from .distinct_itemsets import DistinctItemsets
from .intervals import Intervals


def basket_size_findings(distinct: DistinctItemsets, supports: Intervals) -> Iterator[RowFindings]:
    """`supports` has what the model's numbers allow for each distinct set."""
    model = distinct.model
    maximum, mean = model.max_number_of_items_per_transaction, model.avg_number_of_items_per_transaction
    if maximum is None or maximum < 0:
        return
    if mean is not None and mean > maximum:
        message = f"avgNumberOfItemsPerTA is {mean:.15g}, above maxNumberOfItemsPerTA {maximum:,}"
        yield about_model(model, BASKET_SIZE, message)
    surely_occurs = supports.low > 0
    sizes = np.where(surely_occurs, distinct.sets.sizes, 0)
    largest = int(sizes.max(initial=0))
    if largest > maximum:
        message = (
            f"maxNumberOfItemsPerTA is {maximum:,}, "
            f"but some transaction holds {plural(largest, 'item')}: {distinct.text(int(sizes.argmax()))}"
        )
        yield about_model(model, BASKET_SIZE, message)
