"""How the library's keywords are typed on the command line, so that its messages can name them."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

import click

from .. import wording


@contextmanager
def spelling_options_of(group: click.Group, context: click.Context) -> Iterator[None]:
    """Have `wording.option` spell options as the commands of this group take them."""
    token = wording.option_spelling.set(partial(_spell, group, context))
    try:
        yield
    finally:
        wording.option_spelling.reset(token)


def _spell(group: click.Group, context: click.Context, keyword: str, value: object) -> str:
    # A hint may send the user to another command, so the others are searched after the running one.
    commands = sorted(group.commands.values(), key=lambda command: command.name != context.invoked_subcommand)
    parameters = (parameter for command in commands for parameter in command.params)
    parameter = next((parameter for parameter in parameters if parameter.name == keyword), None)
    if parameter is None:
        return keyword if value is ... else f"{keyword}={value!r}"
    if isinstance(parameter, click.Argument):
        return parameter.human_readable_name
    flag = max(parameter.opts, key=len)
    if value is ... or value is True:
        return flag
    if isinstance(value, Mapping) and parameter.nargs == 1:
        value = [f"{name}={setting}" for name, setting in value.items()]
    return " ".join(f"{flag} {shlex.join(map(str, words))}" for words in _uses(value))


def _uses(value: object) -> Iterable[tuple[object, ...]]:
    """The words that follow the option, for each time that it is given."""
    if isinstance(value, Mapping):
        return value.items()
    if isinstance(value, list | tuple):
        return [(element,) for element in value]
    return [(value,)]
