"""Sample records in a model, with which its consumers check that they score it rightly."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from typing import Unpack

import numpy as np

from ..data.basket_matching import basket_of
from ..data.loading import Data, batches
from ..data.matching import match
from ..data.options import ReadingOptions
from ..errors import DataError, ModelError
from ..finding_codes.model import VERIFICATION_REMOVED
from ..finding_codes.recommending import VERIFICATION_ADDED
from ..findings import Finding
from ..model import AssociationModel, Field, Item, OutputField, Verification, portable_outputs
from ..model.expressions import input_that_gives
from ..model.fields import field_and_category
from ..model.item_names import truth
from ..pmml.model_verification import Record, write_records
from ..pmml.reading.document import ModelLike, as_model
from ..runtime.jit import force
from ..wording import first_few, plural
from .output_fields import OutputEvaluator, by_ranking, deepest_rank, is_of_a_rule
from .ranking import as_top
from .scorer import as_model_items


def with_verification(
    model: ModelLike,
    data: Data,
    *,
    records: int = 20,
    name: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> AssociationModel:
    """The model with a ModelVerification: the first baskets of `data` on which a rule fires, and which rules.

    Only the model's own items go into the file, and no transaction's id. Consumers can check rule ids
    and little else, so the Output gains a field of those where it needs one.

    Args:
        model: A model, or its file.
        data: The baskets to sample, as for `read_transactions`.
        records: How many baskets to embed at most.
        name: Which model, of a file that has several.
        reading: How to read the data, as for `read_transactions`.

    >>> with_verification("fixtures/shop.pmml", "fixtures/sales.csv", records=5).verification is None
    False
    """
    model = as_model(model, name)
    most_records = as_top(records)
    outputs = model.outputs
    if not any(map(is_of_a_rule, outputs)):
        outputs += portable_outputs()
    id_fields = tuple(_id_fields(model, outputs))
    added = tuple(field for field in id_fields if field not in outputs)
    outputs += added

    with force(compiled=False):  # a few baskets are not worth the wait for the compiler
        evaluator = OutputEvaluator(replace(model, outputs=id_fields, verification=None))
    samples = list(islice(_records(model, evaluator, data, reading), most_records))
    if not samples:
        raise DataError("no rule fires on any of the sample baskets, so they would verify nothing")
    xml = write_records(samples, model.group_field.name if model.group_field else None)
    changes = [change for change in model.changes if change.code != VERIFICATION_REMOVED.name]
    return replace(
        model,
        outputs=outputs,
        verification=Verification(xml, (model.rules, model.fields, outputs)),
        changes=(*changes, _note(len(samples), added)),
    )


def _note(baskets: int, added: Sequence[OutputField]) -> Finding:
    message = f"embedded a ModelVerification of {plural(baskets, 'basket')}"
    if added:
        message += f", and added {first_few([field.name for field in added])} to the Output for it"
    return VERIFICATION_ADDED.finding(message)


def _id_fields(model: AssociationModel, outputs: Sequence[OutputField]) -> Iterator[OutputField]:
    """Fields of rule ids for each ranking that the outputs use: their own, or else new ones.

    JPMML verifies the ids as one list if the model has a group field, and otherwise one by one.
    """
    as_list = model.group_field is not None
    taken = {field.name for field in outputs} | {field.name for field in model.fields}
    new_names = _unused_names(taken, as_list)
    for ranking, fields in by_ranking(filter(is_of_a_rule, outputs)).items():
        ranking.require_stored(model)
        if existing := [field for field in fields if _gives_ids(field, as_list)]:
            yield from existing
            continue
        deepest = deepest_rank(fields)
        ranks = [deepest or 0] if as_list else range(1, (deepest or 1) + 1)
        for rank in ranks:
            yield replace(
                fields[0], name=next(new_names), feature="entityId", rank=rank, is_multi_valued=as_list
            )


def _gives_ids(field: OutputField, as_list: bool) -> bool:
    return field.feature in ("entityId", "ruleId") and field.is_multi_valued == as_list


def _unused_names(taken: Collection[str], as_list: bool) -> Iterator[str]:
    if as_list:
        names: Iterator[str] = chain(["rule_ids"], (f"rule_ids_{number}" for number in count(2)))
    else:
        names = (f"rule_id_{number}" for number in count(1))
    return (name for name in names if name not in taken)


def _records(
    model: AssociationModel, evaluator: OutputEvaluator, data: Data, reading: ReadingOptions
) -> Iterator[Record]:
    """The inputs and the expected rule ids of each basket on which a rule fires."""
    for inputs in _input_records(model, data, reading):
        results = evaluator.evaluate(basket_of(inputs, model))
        fired = {name: ids if isinstance(ids, list) else [ids] for name, ids in results.items() if ids}
        if fired:
            yield inputs | fired


def _input_records(model: AssociationModel, data: Data, reading: ReadingOptions) -> Iterator[Record]:
    """Each basket that has any of the model's items, as a consumer is given it."""
    fields = {field.name: field for field in model.fields}
    cell_of_item = [_input_cell(item, model, fields) for item in model.items]
    for batch in batches(data, model, **reading):
        baskets = as_model_items(match(batch, model))
        for row in np.flatnonzero(baskets.sizes).tolist():
            record: Record = {}
            for name, text in dict.fromkeys(cell_of_item[item] for item in baskets[row]):
                record.setdefault(name, []).append(text)
            if not model.group_field and any(len(texts) > 1 for texts in record.values()):
                raise DataError("a sample basket has two categories of one field, which no table's row can")
            yield record


def _input_cell(item: Item, model: AssociationModel, fields: dict[str, Field]) -> tuple[str, str]:
    """The field and the text by which a consumer is told of an item."""
    name, text = _own_cell(item, model, fields)
    if name in fields and fields[name].derived and text is not None:
        name, text = input_that_gives(fields[name].expression, text) or (None, None)
    if name not in fields or fields[name].derived:
        raise ModelError(f"cannot write sample baskets, since no input field holds item {item.value!r}")
    return name, _text_for_true(fields[name]) if text is None else text


def _own_cell(item: Item, model: AssociationModel, fields: dict[str, Field]) -> tuple[str | None, str | None]:
    """The item's field, which may be derived, and its text there."""
    if not model.group_field:
        return field_and_category(item, fields) or (None, None)
    active = next((field.name for field in model.fields if field.usage == "active"), None)
    return item.field or active, item.category or item.value


def _text_for_true(field: Field) -> str:
    usual = "true" if field.data_type in ("boolean", "string") else "1"
    return next((value for value in field.values if truth(value)), usual)
