"""The options of the commands that write a model."""

import click

from ..pmml.schema.versions import WRITABLE
from .options import ALGORITHMS, MEASURES, collected_in, output_file, together

model_output = output_file(
    "The file to write: a table if it ends in .csv, .tsv, .xlsx, .parquet, .json or .jsonl, else PMML."
)
pmml_version = click.option(
    "--pmml-version",
    "version",
    type=click.Choice(WRITABLE),
    help="The version to write.  [default: the model's own from 4.1 up, else 4.4]",
)
weak = click.option(
    "--weak",
    type=click.Choice(["error", "drop", "keep"]),
    default="error",
    show_default=True,
    help="For rules that DATA puts below a threshold: stop, drop them, or keep them and lower it.",
)

detail_columns = together(
    click.option("--name-column", metavar="COLUMN", help="Take display names from this column of long DATA."),
    click.option("--weight-column", metavar="COLUMN", help="Take weights from this column of long DATA."),
)

_option = collected_in("exporting")
export_options = together(
    _option("--copyright", metavar="TEXT", help="Set the Header's copyright."),
    _option("--description", metavar="TEXT", help="Set the Header's description."),
    _option("--model-version", metavar="TEXT", help="Set the Header's version of the model."),
    _option("--application", metavar="NAME", help="Name the program that made the model."),
    _option("--annotation", "annotations", multiple=True, metavar="TEXT", help="Add a remark to the Header."),
    _option("--timestamp", metavar="TEXT", help="Set the Header's timestamp. None is made up."),
    _option("--output-top", type=click.IntRange(min=1), metavar="N", help="Write an Output of N rules."),
    _option("--output-algorithm", type=ALGORITHMS, help="When a rule fires in the Output."),
    _option("--output-rank-by", type=click.Choice(MEASURES), help="What the Output ranks by."),
    _option("--output-ascending", is_flag=True, help="Have the Output put the lowest first."),
    _option("--verification", metavar="SAMPLES", help="Embed baskets of this file for consumers to replay."),
)
