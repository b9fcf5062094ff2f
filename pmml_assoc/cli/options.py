"""Options that several commands share."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import click

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
Bundle = dict[str, Any]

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
weak = click.option(
    "--weak",
    type=click.Choice(["error", "drop", "keep"]),
    default="error",
    show_default=True,
    help="For rules that DATA puts below a threshold: stop, drop them, or keep them and lower it.",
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


def bundle(argument: str, flags: Mapping[str, Mapping[str, Any]]) -> Decorator:
    """Options that a command gets as one `argument`: a dict of those given, by their names in the library."""
    names = {flag: flag.partition(" ")[2] or flag[2:].replace("-", "_") for flag in flags}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(**arguments: Any) -> Any:
            given = {name: value for name in names.values() if (value := arguments.pop(name))}
            return command(**arguments, **{argument: given})

        result: Command = gather
        for flag, settings in reversed(list(flags.items())):
            result = click.option(*flag.split(), **settings)(result)
        return result

    return decorate


data_options = bundle(
    "reading",
    {
        "--layout": {"type": click.Choice(["long", "baskets", "table"]), "help": "How DATA is laid out."},
        "--id-column": {"metavar": "NAME", "multiple": True, "help": "The transaction's column; repeatable."},
        "--item-column": {"metavar": "NAME", "help": "The item's column."},
        "--separator": {"metavar": "CHAR", "help": "What separates the cells of DATA."},
        "--encoding": {"metavar": "NAME", "help": "The text encoding of DATA."},
    },
)
algorithms = click.Choice(["recommendation", "exclusiveRecommendation", "ruleAssociation"])
export_options = bundle(
    "exporting",
    {
        "--output-top": {
            "type": click.IntRange(min=1),
            "metavar": "N",
            "help": "Write an Output of N rules.",
        },
        "--output-algorithm": {"type": algorithms, "help": "When a rule fires in the Output."},
        "--output-rank-by": {"type": click.Choice(MEASURES), "help": "What the Output ranks by."},
        "--output-ascending": {"is_flag": True, "help": "Have the Output put the lowest first."},
        "--verification": {
            "metavar": "SAMPLES",
            "help": "Embed baskets of this file for consumers to replay.",
        },
    },
)
