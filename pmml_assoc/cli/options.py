"""Options that several commands share. Those for reading data and writing models have their own files."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
Keywords = dict[str, Any]

# Spelt out here because importing them would load the table engine for --help.
MEASURES = ("support", "confidence", "lift", "leverage", "affinity")
ALGORITHMS = click.Choice(["recommendation", "exclusiveRecommendation", "ruleAssociation"])

model_argument = click.argument("model")
model_name = click.option("--model", "name", metavar="NAME", help="Which association model of the file.")
strict = click.option("--strict", is_flag=True, help="Fail on warnings too.")
tolerance = click.option(
    "--tolerance",
    type=click.FloatRange(min=0),
    metavar="ABSOLUTE",
    help="Allow this difference, rather than what the file's printed digits allow.",
)
alpha = click.option(
    "--alpha", type=float, default=0.05, show_default=True, help="The significance level, before correction."
)


def share_or_count(text: str) -> float:
    """A whole number stays an int: as a support, `1` is one transaction and `1.0` is all of them."""
    try:
        if text.isdecimal():
            return int(text)
        if text.endswith("%"):
            return float(f"{text[:-1]}e-2")  # dividing by 100 would round a second time
        return float(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number such as 0.05 or 5%") from None


def drop(note: str) -> Decorator:
    choices = click.Choice(["redundant", "unproductive", "insignificant", "all", "none"])
    return click.option("--drop", type=choices, multiple=True, help=f"Leave these out.  {note}")


def output_file(help: str = "The file to write.", *, required: bool = True) -> Decorator:
    return click.option("-o", "--output", "out", metavar="OUT", required=required, help=help)


def output_format(*more: str) -> Decorator:
    """--format, which is not passed to the command: whatever prints asks `chosen_format`."""

    def remember(context: click.Context, parameter: click.Parameter, value: str) -> None:
        context.meta["format"] = value

    choices = click.Choice(["text", "json", *more])
    return click.option(
        "--format", type=choices, default="text", expose_value=False, callback=remember, help="How to print."
    )


def collected_in(argument: str) -> Callable[..., Decorator]:
    """Like `click.option`, but the command gets these options as one `argument`: a dict of those given."""

    def collect(context: click.Context, parameter: click.Parameter, value: object) -> None:
        given = context.params.setdefault(argument, {})
        if value is not None and value is not False and value != ():  # a zero is a value
            given[parameter.name] = value

    return partial(click.option, expose_value=False, callback=collect)


def together(*options: Decorator) -> Decorator:
    """Several options as one decorator, in the order that --help lists them."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate
