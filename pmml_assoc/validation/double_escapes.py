"""Item values that were escaped for XML twice, so that M&M is read as M&amp;M."""

from __future__ import annotations

import re

from ..finding_codes.validation import DOUBLE_ESCAPED
from ..findings import RowFindings
from ..model import AssociationModel

_ESCAPE = re.compile("&(?:amp|lt|gt|quot|apos);")


def double_escapes(model: AssociationModel) -> RowFindings:
    values = [item.value for item in model.items]
    return DOUBLE_ESCAPED.each(
        [row for row, value in enumerate(values) if "&" in value and _ESCAPE.search(value)],
        lambda row: f"item {values[row]!r} looks escaped twice, as R's pmml package does it",
        model.itemsets.item_place,
    )
