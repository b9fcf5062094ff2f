"""What every command checks of its arguments before it reads any file."""

import glob
import os
from collections.abc import Iterator, Mapping
from typing import Any

import click

from ..errors import UsageError
from ..runtime.files import is_unicode, refuse_overwrite

_MODELS = ("model", "source", "old", "new")
_PATHS = {*_MODELS, "files", "data", "verification", "out", "schema"}


class FileCommand(click.Command):
    """A command that refuses to read standard input twice, or to write over its data."""

    def invoke(self, ctx: click.Context) -> Any:
        given = ctx.params
        if os.name == "nt" and "files" in given:  # its shells leave `validate *.pmml` to the program
            given["files"] = tuple(path for name in given["files"] for path in glob.glob(name) or [name])  # noqa: PTH207
        models = [*given.get("files", ()), *map(given.get, _MODELS)]
        data = list(filter(None, [given.get("data"), given.get("exporting", {}).get("verification")]))
        if [*models, *data].count("-") > 1:
            raise UsageError("standard input can be read only once, so only one file can be -")
        for text in _texts(given):
            if not is_unicode(text):
                raise UsageError(f"the argument {os.fsencode(text)!r} is not UTF-8 text")
        for name in data:
            _refuse_overwriting_data(given.get("out"), name)
        return super().invoke(ctx)


def _texts(value: object) -> Iterator[str]:
    """All the text in the arguments, but for the names of files, which may be any bytes."""
    if isinstance(value, Mapping):
        value = [each for name, each in value.items() if name not in _PATHS]
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _texts(each)


def _refuse_overwriting_data(out: str | None, data: str) -> None:
    """The data may be a folder, a glob or a workbook's sheet."""
    if out is None or not os.path.isfile(out):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        return
    from ..data.sources.file_selection import files_behind

    for path in files_behind(data) or [data]:
        refuse_overwrite(out, "data", path)
