"""The command: arguments in, text out. Commands import the library when they run, so that --help is quick."""

from typing import Any

import click

from .. import __version__
from .commands.convert import convert
from .commands.diff import diff
from .commands.evaluate import evaluate
from .commands.fill import fill
from .commands.inspect import inspect
from .commands.mine import mine
from .commands.recommend import recommend
from .commands.report import report
from .commands.show import show
from .commands.validate import validate
from .commands.verify import verify
from .errors import cleaning_up_on_signals, reporting_errors, reporting_the_unforeseen
from .option_spelling import spelling_options_of
from .process import tune_for_one_command
from .progress_bars import showing_progress
from .streams import stand_in_for_closed_streams


class _Main(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order that they were added, not by name."""
        return list(self.commands)

    def __call__(self, *args: Any, **options: Any) -> Any:
        """As a process of its own. A program that embeds the command calls `main`."""
        tune_for_one_command()
        return super().__call__(*args, **options)

    def main(self, *args: Any, **options: Any) -> Any:
        stand_in_for_closed_streams()
        with cleaning_up_on_signals():
            # On Windows click would expand even a quoted glob, which DATA takes whole.
            return super().main(*args, **{"windows_expand_args": False, **options})

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with reporting_the_unforeseen():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        ctx.with_resource(spelling_options_of(self, ctx))
        with reporting_the_unforeseen(), reporting_errors(), showing_progress():
            super().invoke(ctx)


@click.group(
    cls=_Main,
    commands=[validate, verify, evaluate, fill, show, convert, recommend, inspect, mine, diff, report],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="pmml-assoc")
def main() -> None:
    """Association rules in PMML.

    Exit status: 0 passed; 1 the file is invalid, the numbers disagree or the models differ;
    2 the call or its input cannot be used; any other, the command did not finish.
    A file named - is standard input or output.
    """
