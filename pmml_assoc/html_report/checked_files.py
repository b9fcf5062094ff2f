"""The files that an audit page names, with their checksums."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path, PurePath
from typing import Any, Literal, cast

from ..data.sources.multiple_files import files_behind
from ..runtime.files import Input, file_errors, is_file


@dataclass(frozen=True)
class CheckedFile:
    role: Literal["model", "data"]
    source: Input | None
    """None for what was not given as a file."""

    @property
    def name(self) -> str | None:
        """Without its folder, which may hold a user's name."""
        return PurePath(self.source.name).name if self.source and self.source.name else None

    def sha256(self) -> str:
        assert self.source
        with file_errors("read", self.source.name), self.source.open_raw() as stream:
            return hashlib.file_digest(cast(BufferedReader, stream), "sha256").hexdigest()


def data_and_files(data: Any) -> tuple[Any, list[CheckedFile]]:
    """The data in a form that can be both counted and hashed, and the files that it is made of."""
    if not is_file(data):
        return data, [CheckedFile("data", None)]
    paths = files_behind(data) if isinstance(data, str | os.PathLike) else None
    if paths is None:
        file = Input.of(data)  # a stream can be read only once, so this keeps its bytes
        return file, [CheckedFile("data", file)]
    return data, [CheckedFile("data", Input.of(path) if Path(path).is_file() else None) for path in paths]
