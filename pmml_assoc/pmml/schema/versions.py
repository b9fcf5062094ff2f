"""The PMML versions and their namespaces. This module imports nothing heavy, so the command can use it."""

import re
from typing import Literal, get_args

VERSIONS = ("2.0", "2.1", "3.0", "3.1", "3.2", "4.0", "4.1", "4.2", "4.2.1", "4.3", "4.4", "4.4.1")
"""All that can be read, oldest first."""
WITH_SCHEMA = VERSIONS[VERSIONS.index("3.0") :]
Version = Literal["3.2", "4.0", "4.1", "4.2", "4.2.1", "4.3", "4.4", "4.4.1"]
"""A version that can be written."""
WRITABLE: tuple[str, ...] = get_args(Version)


def namespace(version: str) -> str:
    """
    >>> namespace("4.4.1")
    'http://www.dmg.org/PMML-4_4'
    """
    return "http://www.dmg.org/PMML-" + "_".join(version.split(".")[:2])


def version_of(uri: str | None) -> str | None:
    """The first version to use a namespace. `https://` counts as `http://`."""
    plain = re.sub("^https:", "http:", uri or "")
    return next((version for version in VERSIONS if namespace(version) == plain), None)
