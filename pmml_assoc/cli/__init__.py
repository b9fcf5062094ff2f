"""The command: arguments in, text out. Commands import the library when they run, so that --help is quick."""

from typing import Any

import click

from .. import __version__
from ..findings import PmmlAssocError
from . import auditing, mining, recommending, reviewing, showing, writing
from .output import fail, showing_progress


class _Main(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with showing_progress():
                return super().invoke(ctx)
        except PmmlAssocError as error:
            fail(error)


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="pmml-assoc")
def main() -> None:
    """Association rules in PMML.

    Exit status: 0 passed; 1 the file is invalid, the numbers disagree or the models differ;
    2 the call or its input cannot be used. A file named - is standard input or output.
    """


for command in (
    *(auditing.validate, auditing.verify, writing.fill, showing.show, writing.convert),
    *(recommending.recommend, mining.mine, reviewing.diff, reviewing.report),
):
    main.add_command(command)
