"""What every command checks of its files before it reads any."""

from typing import Any

import click

from ..errors import UsageError
from ..runtime.files import refuse_overwrite


class FileCommand(click.Command):
    """A command that refuses to read standard input twice, or to write over its data."""

    def invoke(self, ctx: click.Context) -> Any:
        given = ctx.params
        models = [*given.get("files", ()), *map(given.get, ("model", "source", "old", "new"))]
        data_files = [given.get("data"), given.get("exporting", {}).get("verification")]
        if [*models, *data_files].count("-") > 1:
            raise UsageError("standard input can be read only once, so only one file can be -")
        for data in data_files:
            refuse_overwrite(given.get("out"), "data", data)
        return super().invoke(ctx)
