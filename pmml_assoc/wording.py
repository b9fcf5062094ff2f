"""Small pieces that messages are made of."""

from collections.abc import Callable, Collection, Sequence
from contextvars import ContextVar
from itertools import islice
from typing import Any

EXAMPLES = 5
"""How many things of one kind a message or a text report spells out."""


def printable(text: str) -> str:
    r"""Spell out control characters, so that a file's text cannot drive a terminal.

    >>> print(printable("red\x1b[31m"))
    red\x1b[31m
    """
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def plural(count: int, noun: str) -> str:
    """
    >>> plural(1, "rule"), plural(1200, "rule")
    ('1 rule', '1,200 rules')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_few(things: Collection[Any], name: Callable[[Any], str] = str) -> str:
    """
    >>> first_few(list("abcdefg"))
    'a, b, c, d, e and 2 more'
    """
    rest = len(things) - EXAMPLES
    return ", ".join(map(name, islice(things, EXAMPLES))) + (f" and {rest:,} more" if rest > 0 else "")


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    """
    >>> listed(["support", "confidence", "lift"]), listed(["lift"])
    ('support, confidence and lift', 'lift')
    """
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def _as_keyword(name: str, value: object) -> str:
    return name if value is ... else f"{name}={value!r}"


option_spelling: ContextVar[Callable[[str, object], str]] = ContextVar("option_spelling", default=_as_keyword)
"""How the caller writes an option. The command sets its own spelling, such as `--layout long`."""


def option(name: str, value: object = ...) -> str:
    """An option for a message to name, by its Python keyword, as the caller would write it.

    >>> option("layout", "long"), option("min_support")
    ("layout='long'", 'min_support')
    """
    return option_spelling.get()(name, value)
