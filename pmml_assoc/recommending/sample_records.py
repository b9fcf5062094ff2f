"""Readying a model for its consumers: the Output that they evaluate, and records to check themselves with."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, islice
from typing import Any

import numpy as np

from ..data.basket_matching import basket_of
from ..data.loading import Data, batches
from ..errors import DataError, ModelError, UsageError, require_choice
from ..findings import Finding
from ..model import AssociationModel, Field, Item, OutputField, Verification, portable_outputs
from ..model.fields import PORTABLE_FEATURES, RULE_FEATURES, resolve
from ..model.item_names import truth
from ..pmml.model_verification import Record, write_records
from ..pmml.reading.document import ModelLike, as_model
from ..wording import first_few, plural
from .output_fields import OutputEvaluator, depths_of, is_of_a_rule, ranking_of
from .ranking import Ranking, as_top

_IDS = ("entityId", "ruleId")


def exported(
    model: AssociationModel, choices: Mapping[str, Any], reading: Mapping[str, Any]
) -> AssociationModel:
    """The model with a command's choices applied: `output_top` and the like, and `verification` samples."""
    output = {
        name.removeprefix("output_"): value for name, value in choices.items() if name != "verification"
    }
    model = with_outputs(model, **output) if output else model
    return (
        with_verification(model, choices["verification"], **reading) if "verification" in choices else model
    )


def with_outputs(
    model: ModelLike,
    top: int = 3,
    *,
    algorithm: str = "exclusiveRecommendation",
    rank_by: str = "confidence",
    ascending: bool = False,
    features: Sequence[str] = PORTABLE_FEATURES,
) -> AssociationModel:
    """The model with an Output that gives these features of its `top` rules, in a field for each."""
    model, ranking = as_model(model), Ranking(algorithm, rank_by, ascending)
    features = list(dict.fromkeys([features] if isinstance(features, str) else features))
    if not as_top(top) or not features:
        raise UsageError("an Output has a field for each rank and feature, so it needs at least one of each")
    for feature in features:
        require_choice("a feature", feature, RULE_FEATURES)
    _require_stored(model, ranking)
    outputs = portable_outputs(
        top, algorithm=algorithm, rank_by=rank_by, ascending=ascending, features=features
    )
    order = f"{'ascending ' if ascending else ''}{rank_by}"
    note = Finding(
        "note", "output-chosen", f"the Output gives {plural(top, 'rule')} by {order} ({algorithm})"
    )
    # A note on a default Output that this one replaces would no longer be true.
    changes = [change for change in model.changes if change.code != "output-supplied"]
    return replace(model, outputs=outputs, changes=(*changes, note))


def with_verification(model: ModelLike, data: Data, *, records: int = 20, **reading: Any) -> AssociationModel:
    """The model with a ModelVerification: the first baskets of `data` on which a rule fires, and which rules.

    Only the model's own items go into the file, and no transaction's id. Consumers can check rule ids
    and little else, so the Output gains a field of those where it needs one.
    """
    model, limit = as_model(model), as_top(records)
    ranked = [field for field in model.outputs if is_of_a_rule(field)]
    outputs = model.outputs + (() if ranked else portable_outputs())
    checked = tuple(_id_fields(model, outputs))
    added = [field for field in checked if field not in outputs]
    evaluator = OutputEvaluator(replace(model, outputs=checked, verification=None))
    found = list(islice(_records(evaluator, data, reading), limit))
    if not found:
        raise DataError("no rule fires on any of the sample baskets, so they would verify nothing")
    outputs += tuple(added)
    xml = write_records(found, model.group_field.name if model.group_field else None)
    message = f"embedded a ModelVerification of {plural(len(found), 'basket')}"
    if added:
        message += f", and added {first_few([field.name for field in added])} to the Output for it"
    changes = [change for change in model.changes if change.code != "verification-removed"]
    return replace(
        model,
        outputs=outputs,
        verification=Verification(xml, (model.rules, model.fields, outputs)),
        changes=(*changes, Finding("note", "verification-added", message)),
    )


def _require_stored(model: AssociationModel, ranking: Ranking) -> None:
    if missing := model.rules.table[ranking.rank_by].null_count():
        raise ModelError(
            f"consumers cannot rank by {ranking.rank_by}, which is missing on {plural(missing, 'rule')}; "
            "fill computes it from data"
        )


def _id_fields(model: AssociationModel, outputs: Sequence[OutputField]) -> Iterator[OutputField]:
    """Rule ids for each ranking in use. JPMML verifies them as a list with a group field, else one by one."""
    outputs, grouped = [field for field in outputs if is_of_a_rule(field)], model.group_field is not None
    taken = {field.name for field in (*model.outputs, *outputs)} | {field.name for field in model.fields}
    names = (f"rule_ids_{n}" if n > 1 else "rule_ids" for n in count(1))
    unused = (
        name for name in (names if grouped else map("rule_id_{}".format, count(1))) if name not in taken
    )
    for ranking, depth in depths_of(outputs).items():
        _require_stored(model, ranking)
        alike = [field for field in outputs if ranking_of(field) == ranking]
        if fit := [field for field in alike if field.feature in _IDS and field.is_multi_valued == grouped]:
            yield from fit
            continue
        for rank in [depth or 0] if grouped else range(1, (depth or 1) + 1):
            yield replace(alike[0], name=next(unused), feature="entityId", rank=rank, is_multi_valued=grouped)


def _records(evaluator: OutputEvaluator, data: Data, reading: dict[str, Any]) -> Iterator[Record]:
    model = evaluator.model
    fields = {field.name: field for field in model.fields}
    cells = [_cell(item, model, fields) for item in model.items]
    for batch in batches(data, model, **reading):
        baskets = evaluator.coded(batch)
        for row in np.flatnonzero(baskets.sizes).tolist():
            record: Record = {}
            for name, text in dict.fromkeys(cells[item] for item in baskets[row]):
                record.setdefault(name, []).append(text)
            if not model.group_field and any(len(texts) > 1 for texts in record.values()):
                raise DataError("a sample basket has two categories of one field, which no table's row can")
            results = evaluator.evaluate(basket_of(record, model))
            if fired := {
                name: ids if isinstance(ids, list) else [ids] for name, ids in results.items() if ids
            }:
                yield record | fired


def _cell(item: Item, model: AssociationModel, fields: dict[str, Field]) -> tuple[str, str]:
    """The field and the text by which a consumer is told of an item."""
    if model.group_field:
        active = next((field.name for field in model.fields if field.usage == "active"), None)
        name, text = item.field or active, item.category or item.value
    else:
        name, text = resolve(item, fields) or (None, None)  # type: ignore[assignment]
    if name not in fields or fields[name].derived:
        raise ModelError(f"cannot write sample baskets, since no input field holds item {item.value!r}")
    if text is None:
        usual = "true" if fields[name].data_type in ("boolean", "string") else "1"
        text = next((value for value in fields[name].values if truth(value)), usual)
    return name, text
