"""What R's arules, which imports rules but does not score with them, refuses or gets wrong."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from ...finding_codes import consumers as codes
from ...findings import Finding, Locate, RowFindings
from ...model import RuleColumns
from ...pmml.attribute_order import markup_of
from .model_in_file import ModelInFile


def findings(file: ModelInFile) -> Iterator[Finding | RowFindings]:
    model = file.model
    if model is not file.document.models[0]:
        yield file.finding(codes.ARULES_MODEL, "arules reads only the first association model")
        return
    yield from _markup(file)
    uses = Counter(item.value for item in model.items)
    yield file.item_findings(
        codes.ARULES_ITEM,
        where=lambda item: uses[item.value] > 1,
        message="arules fails on item {}, since it tells items apart by value alone",
    )
    if len(model.rules) == 1:
        yield file.finding(codes.ARULES_ONE_RULE, "arules fails on a model of exactly one rule")
    yield _rule_ids(model.rules)


def _markup(file: ModelInFile) -> Iterator[Finding | RowFindings]:
    """Differences in how the XML is written, which PMML gives no meaning to."""
    assert file.model.origin
    locate, markup = file.model.origin.locate, markup_of(file.document)
    for tag in ("Item", "AssociationRule" if file.model.rules else "Itemset"):
        yield from _unlike_siblings(tag, markup.attributes[tag], locate)
    yield codes.ARULES_ITEMSET_CONTENT.each(
        markup.cluttered,
        lambda _: "arules fails on an Itemset that holds an Extension or a comment",
        lambda row: locate("Itemset", row),
    )


def _unlike_siblings(
    tag: str, first_rows: Mapping[tuple[str, ...], int], locate: Locate
) -> Iterator[Finding]:
    """`first_rows` has each sequence of attribute names, with the first element that is written so."""
    if not first_rows:
        return
    first, *others = first_rows
    for names in others:
        if len(names) == len(first):
            code, fault = codes.ARULES_ATTRIBUTE_ORDER, "takes attributes by position and mixes them up"
        else:
            code, fault = codes.ARULES_UNEVEN_ATTRIBUTES, "fails where siblings differ"
        message = f"arules {fault}: this {tag} has {' '.join(names)} but the first has {' '.join(first)}"
        yield code.finding(message, locate(tag, first_rows[names]))


def _rule_ids(rules: RuleColumns) -> RowFindings:
    ids = rules.table["id"]
    as_numbers = ids.str.strip_chars().cast(pl.Float64, strict=False)
    return codes.ARULES_RULE_ID.each(
        np.flatnonzero(ids.is_not_null() & as_numbers.is_null()),
        lambda row: f"arules reads the rule id {ids[int(row)]!r} as NA",
        rules.place,
    )
