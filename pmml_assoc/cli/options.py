"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
DataOptions = dict[str, Any]

# Spelt out here because importing them would load the table engine for --help.
MEASURES = ("support", "confidence", "lift", "leverage", "affinity")
VERSIONS = ("3.2", "4.0", "4.1", "4.2", "4.2.1", "4.3", "4.4", "4.4.1")

model_argument = click.argument("model")
model_name = click.option("--model", "name", metavar="NAME", help="Which association model of the file.")
strict = click.option("--strict", is_flag=True, help="Fail on warnings too.")
tolerance = click.option(
    "--tolerance",
    type=click.FloatRange(min=0),
    metavar="ABSOLUTE",
    help="Allow this difference, rather than what the file's printed digits allow.",
)
pmml_version = click.option(
    "--pmml-version",
    "version",
    type=click.Choice(VERSIONS),
    help="The version to write.  [default: the model's own from 4.1 up, else 4.4]",
)
alpha = click.option(
    "--alpha", type=float, default=0.05, show_default=True, help="The significance level, before correction."
)


def drop(note: str) -> Decorator:
    choices = click.Choice(["redundant", "unproductive", "insignificant", "all", "none"])
    return click.option("--drop", type=choices, multiple=True, help=f"Leave these out.  {note}")


def out(help: str = "The file to write.", *, required: bool = True) -> Decorator:
    return click.option("-o", "--output", "out", metavar="OUT", required=required, help=help)


def formats(*more: str) -> Decorator:
    """--format, which the functions of `output` look up for themselves, errors included."""

    def remember(context: click.Context, parameter: click.Parameter, value: str) -> None:
        context.meta["format"] = value

    choices = click.Choice(["text", "json", *more])
    return click.option(
        "--format", type=choices, default="text", expose_value=False, callback=remember, help="How to print."
    )


_DATA_OPTIONS = {
    "layout": {"type": click.Choice(["long", "baskets", "table"]), "help": "How DATA is laid out."},
    "id_column": {
        "metavar": "NAME",
        "multiple": True,
        "help": "The transaction's column; repeat for several.",
    },
    "item_column": {"metavar": "NAME", "help": "The item's column."},
    "separator": {"metavar": "CHAR", "help": "What separates the cells of DATA."},
    "encoding": {"metavar": "NAME", "help": "The text encoding of DATA."},
}


def data_options(command: Command) -> Command:
    """The options of `read_transactions`. The command gets those that were given as `reading`."""

    @wraps(command)
    def gather(**arguments: Any) -> Any:
        given = {name: value for name in _DATA_OPTIONS if (value := arguments.pop(name))}
        return command(**arguments, reading=given)

    result: Command = gather
    for name, settings in reversed(_DATA_OPTIONS.items()):
        result = click.option(f"--{name.replace('_', '-')}", **settings)(result)  # type: ignore[arg-type]
    return result


weak = click.option(
    "--weak",
    type=click.Choice(["error", "drop", "keep"]),
    default="error",
    show_default=True,
    help="For rules that DATA puts below a threshold: stop, drop them, or keep them and lower it.",
)
