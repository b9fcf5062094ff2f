"""Commands that write a model again."""

from typing import Any

import click

from . import options
from .printing import tell_written


@click.command()
@options.model_argument
@click.argument("data")
@options.out()
@options.weak
@options.pmml_version
@options.model_name
@options.data_options
@options.export_options
@options.formats()
def fill(
    model: str,
    data: str,
    out: str,
    weak: Any,
    version: str | None,
    name: str | None,
    reading: options.Bundle,
    exporting: options.Bundle,
) -> None:
    """Recompute every number in MODEL from DATA."""
    from ..auditing.filling import fill
    from ..pmml.reading.document import as_model
    from ..pmml.writing.document import write
    from ..recommending.sample_records import exported

    filled = fill(as_model(model, name), data, weak=weak, **reading)
    tell_written(write(exported(filled, exporting, reading), out, version=version), out)


_import_options = options.bundle(
    "importing",
    {
        "--recompute": {"is_flag": True, "help": "Replace a table's numbers that DATA contradicts."},
        "--transactions number_of_transactions": {
            "type": click.IntRange(min=1),
            "metavar": "N",
            "help": "How many were mined, without DATA.",
        },
        "--kind": {"type": click.Choice(["transactional", "table"]), "help": "The new model's kind."},
        "--group-field": {"metavar": "NAME", "help": "Name its transaction field."},
        "--item-field": {"metavar": "NAME", "help": "Name its item field."},
        "--display-name display_names": {
            "type": (str, str),
            "multiple": True,
            "metavar": "ITEM NAME",
            "help": "Repeat for each item.",
        },
        "--weight weights": {
            "type": (str, float),
            "multiple": True,
            "metavar": "ITEM NUMBER",
            "help": "Repeat for each item.",
        },
        "--numbered-items": {
            "is_flag": True,
            "help": "mlxtend's numbers are products, not column positions.",
        },
    },
)


@click.command()
@click.argument("source", metavar="IN")
@click.argument("data", required=False)
@options.out("The file to write: a table if it ends in .csv, .parquet, .json or .jsonl, else PMML.")
@click.option(
    "--to",
    type=click.Choice(["pmml", "csv", "parquet", "json", "jsonl"]),
    help="Write this, whatever OUT's name.",
)
@click.option("--itemsets", is_flag=True, help="Write a table of the itemsets rather than the rules.")
@options.pmml_version
@click.option("--model", "name", metavar="NAME", help="Which model of the file, or the new model's name.")
@options.weak
@_import_options
@options.data_options
@options.export_options
@options.formats()
def convert(
    source: str,
    data: str | None,
    out: str,
    reading: options.Bundle,
    importing: options.Bundle,
    **choices: Any,
) -> None:
    """Write IN as valid PMML, or as a table.

    IN is a PMML file or a table of rules. What has one right answer is mended.
    With DATA, every number is computed from it.
    """
    from ..conversion import convert

    importing = {
        name: dict(value) if isinstance(value, tuple) else value for name, value in importing.items()
    }
    tell_written(convert(source, data, out, reading=reading, importing=importing, **choices), out)
