"""What JPMML, PMML4S and arules refuse, or silently get wrong. tests/consumers/ proves each claim on them."""

from __future__ import annotations

from collections import Counter

import numpy as np
import polars as pl

from ...errors import require_choice
from ...findings import Finding, Report, RowFindings
from ...pmml.attribute_order import spelling_of
from ...pmml.reading.document import Document
from .common import REWRITE, Found, Stored, jpmml, pmml4s


def consumer_findings(document: Document, consumer: str) -> Report:
    """An error is sure to happen, and a warning happens on some baskets."""
    require_choice("consumer", consumer, CONSUMERS)
    models = zip(document.models, document.root.iterfind("AssociationModel"), strict=False)
    files = [Stored(document, model, element) for model, element in models]
    name, check = CONSUMERS[consumer]
    space = {"white space before the XML declaration": document.lines.source.skipped}
    return Report(part for file in files for part in [*file.refusals(name, space), *check(file)])


def _arules(file: Stored) -> Found:
    model, rules = file.model, file.model.rules
    assert model.origin
    place = model.origin.place
    if not file.is_first:
        yield file.say(
            "arules-model", "arules reads only the first association model", "give it a file of its own"
        )
        return
    spelling = spelling_of(file.document)
    for tag in ("Item", "AssociationRule" if rules else "Itemset"):
        shapes = spelling.attributes[tag]
        first = next(iter(shapes), ())
        for names, row in list(shapes.items())[1:]:
            differs = f"this {tag} has {' '.join(names)} but the first has {' '.join(first)}"
            if len(names) == len(first):
                message = f"arules takes attributes by position and mixes them up: {differs}"
                yield Finding("error", "arules-attribute-order", message, *place(tag, row), REWRITE)
            else:
                message, hint = (
                    f"arules fails where siblings differ: {differs}",
                    "give all the same attributes",
                )
                yield Finding("error", "arules-uneven-attributes", message, *place(tag, row), hint)
    yield RowFindings(
        "error",
        "arules-itemset-content",
        spelling.cluttered,
        lambda row: "arules fails on an Itemset that holds an Extension or a comment",
        lambda row: place("Itemset", row),
        "move it out of the Itemset",
    )
    values = Counter(item.value for item in model.items)
    message = "arules fails on item {}, since it tells items apart by value alone"
    yield file.items(
        "arules-item", lambda item: values[item.value] > 1, message, "use field=category as the value"
    )
    if len(rules) == 1:
        yield file.say("arules-one-rule", "arules fails on a model of exactly one rule", "add a second rule")
    ids = rules.table["id"]
    yield RowFindings(
        "warning",
        "arules-rule-id",
        np.flatnonzero(ids.is_not_null() & ids.str.strip_chars().cast(pl.Float64, strict=False).is_null()),
        lambda row: f"arules reads the rule id {ids[int(row)]!r} as NA",
        model.rules.place,
        "number the rules",
    )


CONSUMERS = {"jpmml": ("JPMML", jpmml), "pmml4s": ("PMML4S", pmml4s), "arules": ("arules", _arules)}
