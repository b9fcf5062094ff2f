"""`recommend`: apply a model's rules to baskets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from ...errors import UsageError
from ...reports import Report
from ...runtime.files import refuse_overwrite
from .. import options
from ..data_options import data_options
from ..file_arguments import FileCommand
from ..reports import print_notes, print_written
from ..streams import chosen_format, stdout_failure
from ..tables import print_table

if TYPE_CHECKING:
    import polars as pl

    from ...recommending.scorer import Scorer

_LEAST_NEEDED = ("affinity", "leverage", "rule_id", "support", "lift", "confidence")
"""The columns that a narrow terminal can do without, in the order that they go."""


@click.command(cls=FileCommand)
@options.model_argument
@click.argument("data", required=False)
@click.option("--basket", metavar="ITEM", multiple=True, help="An item of one basket; repeat for each.")
@click.option("--top", type=click.IntRange(min=0), metavar="N", help="How many per basket.  [default: all]")
@click.option(
    "--algorithm", type=options.ALGORITHMS, help="When a rule fires.  [default: exclusiveRecommendation]"
)
@click.option("--rank-by", type=click.Choice(options.MEASURES), help="[default: confidence]")
@click.option("--ascending", is_flag=True, help="Put the lowest first.")
@click.option("--items", is_flag=True, help="Rank distinct products that the basket lacks, not rules.")
@click.option("--fallback", is_flag=True, help="With --items, fill each list with popular products.")
@click.option("--outputs", is_flag=True, help="Evaluate the model's own OutputFields.")
@options.output_file("Write a .csv, .tsv, .xlsx, .parquet, .json or .jsonl file.", required=False)
@options.model_name
@data_options
@options.output_format("csv")
def recommend(
    model: str,
    data: str | None,
    basket: tuple[str, ...],
    items: bool,
    outputs: bool,
    out: str | None,
    name: str | None,
    reading: options.Keywords,
    **ranking: Any,
) -> None:
    """Rank the rules of MODEL for each basket in DATA."""
    ranking = {option: value for option, value in ranking.items() if value}
    if (data is None) == (not basket):
        raise UsageError("give either DATA or the items of one basket, each with --basket")
    refuse_overwrite(out, "model", model)

    from ...recommending.scorer import score_baskets, unknown_items
    from ...runtime.jit import force

    with force(compiled=False):  # the size of the data decides later whether compiling is worth the wait
        scorer = _scorer(model, name, ranking, items=items, outputs=outputs)
    print_notes(scorer.notes)
    if data is None:
        print_notes(unknown_items(scorer, basket))
        frames: Iterable[pl.DataFrame] = [score_baskets(scorer, [basket])]
    else:
        frames = scorer.frames(data, tell=print_notes, **reading)
    if out is not None or chosen_format() != "text":
        _write(frames, out)
        return
    if data is None:  # the first column only tells baskets apart
        frames = [frame[:, 1:] for frame in frames]
    if items:
        frames = map(_products_named_once, frames)
    ranked_by = ranking.get("rank_by", "confidence")
    _print(frames, optional=[] if outputs else [name for name in _LEAST_NEEDED if name != ranked_by])


def _scorer(model: str, name: str | None, ranking: options.Keywords, *, items: bool, outputs: bool) -> Scorer:
    from ...recommending.output_fields import OutputEvaluator
    from ...recommending.recommenders import ItemRecommender, Recommender

    if outputs:
        if items or ranking:
            raise UsageError(
                "--outputs ranks as the model's OutputFields say, so it takes no --items or ranking"
            )
        return OutputEvaluator(model, name=name)
    if items:
        if ranking.pop("algorithm", None) == "ruleAssociation":
            raise UsageError("--items finds products that a basket lacks, and ruleAssociation finds none")
        return ItemRecommender(model, name=name, **ranking)
    if "fallback" in ranking:
        raise UsageError("--fallback offers popular products, so it needs --items")
    return Recommender(model, name=name, **ranking)


def _products_named_once(frame: pl.DataFrame) -> pl.DataFrame:
    """Without the consequent, which repeats the item, and without display names that do."""
    has_display_names = (frame["name"] != frame["item"]).any()
    return frame.drop("consequent") if has_display_names else frame.drop("consequent", "name")


def _print(frames: Iterable[pl.DataFrame], optional: Sequence[str]) -> None:
    for frame in frames:
        print_table(frame, optional, hint="--format csv gives every column")
        if stdout_failure():
            break


def _write(frames: Iterable[pl.DataFrame], out: str | None) -> None:
    """Write to `out`, or else to standard output. A file's name chooses its format before --format does."""
    from ...rule_tables.writing import table_format, write_table

    asked = None if chosen_format() == "text" else chosen_format()
    if out is None:
        with suppress(BrokenPipeError):  # the reader has seen enough
            write_table(frames, "-", asked)
    elif out == "-":
        write_table(frames, "-", asked or "csv")
    else:
        write_table(frames, out, table_format(out) or asked)
        print_written(Report(), out)
