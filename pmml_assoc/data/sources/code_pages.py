"""What text in another alphabet looks like once it has been read as Windows-1252."""

import re

from ...wording import option

_NO_WESTERN_WORD = re.compile(r"[^\x00-\x7f]{4,}")
"""No western language has four accented letters in a row. Greek or Cyrillic comes out as nothing else."""


def why_garbled(text: str) -> str | None:
    """A message if the text cannot have been Windows-1252."""
    if found := _NO_WESTERN_WORD.search(text):
        return f"{found[0]!r} is neither Unicode nor western Windows text: give {option('encoding')}"
    return None
