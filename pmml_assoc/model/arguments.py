"""Checks on the values that a model's parts are built from."""

import math
from collections.abc import Iterable
from numbers import Integral
from typing import Any, TypeVar

from ..errors import ModelError

Part = TypeVar("Part")


def as_number(name: str, value: Any) -> float | None:
    """A finite float, or None for a missing number."""
    try:
        number = math.nan if value is None else float(value)
    except (TypeError, ValueError, OverflowError):
        raise ModelError(f"{name} must be a number, not {value!r}") from None
    if math.isinf(number):
        raise ModelError(f"{name} must be finite, not {value!r}")
    return None if math.isnan(number) else number


def as_text(name: str, value: Any) -> str:
    """Text as it is, or a whole number as its digits."""
    if isinstance(value, bool) or not isinstance(value, str | Integral):
        raise ModelError(f"{name} must be text, not {value!r}")
    text = str(value)
    if not text.isascii() and any("\ud800" <= character <= "\udfff" for character in text):
        raise ModelError(f"{name} {text!r} holds a lone surrogate, which XML cannot hold")
    return text


def as_tuple_of(kind: type[Part], name: str, parts: Iterable[Part], advice: str = "") -> tuple[Part, ...]:
    """The parts, which must all be of this kind. `advice` ends the message for one that is not."""
    if isinstance(parts, str) or not isinstance(parts, Iterable):
        raise ModelError(f"{name} must be a list of {kind.__name__}s, not {type(parts).__name__}")
    parts = tuple(parts)
    for found in dict.fromkeys(map(type, parts)):
        if not issubclass(found, kind):
            raise ModelError(f"{name} must be {kind.__name__}s, not {found.__name__}{advice}")
    return parts
