"""The command: arguments in, text out. Commands import the library when they run, so that --help is quick."""

from typing import Any

import click

from .. import __version__
from ..errors import PmmlAssocError
from .commands.convert import convert
from .commands.diff import diff
from .commands.fill import fill
from .commands.mine import mine
from .commands.recommend import recommend
from .commands.report import report
from .commands.show import show
from .commands.validate import validate
from .commands.verify import verify
from .errors import exit_with_error
from .option_spelling import spelling_options_of
from .progress_bars import showing_progress
from .streams import abandon_stdout


class _Main(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order that they were added, not by name."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        ctx.with_resource(spelling_options_of(self, ctx))
        try:
            with showing_progress():
                return super().invoke(ctx)
        except PmmlAssocError as error:
            exit_with_error(error)
        except BrokenPipeError:  # as in `show | head`
            abandon_stdout()


@click.group(
    cls=_Main,
    commands=[validate, verify, fill, show, convert, recommend, mine, diff, report],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="pmml-assoc")
def main() -> None:
    """Association rules in PMML.

    Exit status: 0 passed; 1 the file is invalid, the numbers disagree or the models differ;
    2 the call or its input cannot be used. A file named - is standard input or output.
    """
