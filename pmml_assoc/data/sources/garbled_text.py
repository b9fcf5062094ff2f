"""What text in another alphabet looks like once it has been read as Windows-1252."""

import re

from ...wording import option

_LETTER = r"[A-Za-z\x80-\xff]"
_NO_WESTERN_WORD = re.compile(rf"[^\x00-\x7f]{{4,}}|(?<!{_LETTER})[\xc0-\xff]{{2,}}(?!{_LETTER})")
"""Cyrillic or Greek comes out as long runs of accented letters, and as words of nothing else."""


def why_garbled(text: str) -> str | None:
    """A message if the text cannot have been Windows-1252."""
    if found := _NO_WESTERN_WORD.search(text):
        return f"{found[0]!r} is neither Unicode nor western Windows text: give {option('encoding')}"
    return None
