"""Columns in the compact form that `unpacking.js` reads."""

from __future__ import annotations

import json
import zlib
from base64 import b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any] | list[str]


def packed(columns: dict[str, Column]) -> dict[str, dict[str, str]]:
    """Each column as its type and its bytes, deflated and in base64."""
    return {name: _packed(column) for name, column in columns.items()}


def _packed(column: Column) -> dict[str, str]:
    if isinstance(column, list):
        kind, content = "text", json.dumps(column, separators=(",", ":")).encode()
    else:
        numbers = _narrowed(column)
        # All the first bytes, then all the second ones and so on, since those are alike and deflate well.
        kind, content = numbers.dtype.name, numbers.view(np.uint8).reshape(-1, numbers.itemsize).T.tobytes()
    return {"type": kind, "bytes": b64encode(zlib.compress(content)).decode()}


def _narrowed(numbers: NDArray[Any]) -> NDArray[Any]:
    """The same numbers in the smallest type that holds them all, little-endian."""
    with np.errstate(invalid="ignore"):
        for kind in ("<u1", "<u2", "<u4"):
            if np.array_equal(narrow := numbers.astype(kind), numbers):
                return narrow
    return numbers.astype("<f8")
