"""The command that applies a model."""

from typing import Any

import click

from ..errors import UsageError
from ..findings import Report
from ..runtime.files import refuse_overwrite
from . import options
from .printing import chosen_format, print_table, tell, tell_written


@click.command()
@options.model_argument
@click.argument("data", required=False)
@click.option("--basket", metavar="ITEM", multiple=True, help="An item of one basket; repeat for each.")
@click.option("--top", type=click.IntRange(min=0), metavar="N", help="How many per basket.  [default: all]")
@click.option(
    "--algorithm", type=options.algorithms, help="When a rule fires.  [default: exclusiveRecommendation]"
)
@click.option("--rank-by", type=click.Choice(options.MEASURES), help="[default: confidence]")
@click.option("--ascending", is_flag=True, help="Put the lowest first.")
@click.option("--items", is_flag=True, help="Rank distinct products that the basket lacks, not rules.")
@click.option("--outputs", is_flag=True, help="Evaluate the model's own OutputFields.")
@options.out("Write a .csv, .parquet, .json or .jsonl file.", required=False)
@options.model_name
@options.data_options
@options.formats("csv")
def recommend(
    model: str,
    data: str | None,
    basket: tuple[str, ...],
    items: bool,
    outputs: bool,
    out: str | None,
    name: str | None,
    reading: options.Bundle,
    **ranking: Any,
) -> None:
    """Rank the rules of MODEL for each basket in DATA."""
    ranking = {option: value for option, value in ranking.items() if value}
    if (data is None) == (not basket):
        raise UsageError("give either DATA or the items of one basket, each with --basket")
    if outputs and (items or ranking):
        raise UsageError("--outputs ranks as the model's OutputFields say, so it takes no --items or ranking")
    if items and ranking.pop("algorithm", None) == "ruleAssociation":
        raise UsageError("--items finds products that a basket lacks, and ruleAssociation finds none")
    refuse_overwrite(out, "model", model)

    from ..pmml.reading.document import as_model
    from ..recommending.output_fields import OutputEvaluator
    from ..recommending.recommenders import ItemRecommender, Recommender
    from ..rule_tables.writing import table_format, write_table

    kind = OutputEvaluator if outputs else ItemRecommender if items else Recommender
    scorer = kind(as_model(model, name), **ranking)
    tell(Report([scorer.notes, scorer.vocabulary.unknown(basket)]) if basket else scorer.notes)
    frames = iter([scorer.frame_of([basket])]) if data is None else scorer.frames(data, tell=tell, **reading)
    if out is None and chosen_format() == "text":
        for frame in frames:
            print_table(frame)
        return
    asked = None if chosen_format() == "text" else chosen_format()
    write_table(frames, out or "-", table_format(out) or asked or ("csv" if out == "-" else None))
    if out not in (None, "-"):
        tell_written(Report(), str(out))
