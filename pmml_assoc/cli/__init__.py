"""The command: arguments in, text out. Commands import the library when they run, so that --help is quick."""

from typing import Any

import click

from .. import __version__
from ..errors import PmmlAssocError, UsageError
from ..runtime.files import refuse_overwrite
from . import auditing, mining, recommending, reviewing, showing, writing
from .option_spelling import spelling_options_of
from .printing import abandon_stdout, fail, showing_progress


class _Main(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        ctx.with_resource(spelling_options_of(self, ctx))
        try:
            with showing_progress():
                return super().invoke(ctx)
        except PmmlAssocError as error:
            fail(error)
        except BrokenPipeError:  # as in `show | head`
            abandon_stdout()

    def add_command(self, cmd: click.Command, name: str | None = None) -> None:
        run: Any = cmd.callback

        def guarded(**arguments: Any) -> Any:
            inputs = [
                arguments.get(name) for name in ("model", "source", "old", "new", "data", "verification")
            ]
            if [*inputs, *arguments.get("files", ())].count("-") > 1:
                raise UsageError("standard input can be read only once, so only one file can be -")
            for data in inputs[-2:]:
                refuse_overwrite(arguments.get("out"), "data", data)
            return run(**arguments)

        cmd.callback = guarded
        super().add_command(cmd, name)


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
