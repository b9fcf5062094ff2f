"""What the two programs that score association models, JPMML and PMML4S, make of one."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from ...findings import Finding, RowFindings, Severity
from ...measures import MEASURES
from ...model import AssociationModel, Field, Item, OutputField
from ...model.fields import resolve
from ...pmml.fields import Element
from ...pmml.model_verification import read_records
from ...pmml.reading.document import Document
from ...pmml.schema.versions import WITH_SCHEMA, elements, namespace
from ...wording import plural

Found = Iterator[Finding | RowFindings]
REWRITE = "convert rewrites the file in a form that it reads"


@dataclass
class Stored:
    """One model, as stored in its document."""

    document: Document
    model: AssociationModel
    element: Element

    @property
    def is_first(self) -> bool:
        return self.model is self.document.models[0]

    @cached_property
    def active(self) -> dict[str, Field]:
        return {field.name: field for field in self.model.fields if field.usage == "active"}

    def outputs(self) -> Iterator[tuple[OutputField, Element]]:
        return zip(self.model.outputs, self.element.iterfind("Output/OutputField"), strict=False)

    def say(
        self,
        code: str,
        message: str,
        hint: str,
        at: Element | None = None,
        severity: Severity = "error",
    ) -> Finding:
        return Finding(
            severity, code, message, *self.document.lines.of(self.element if at is None else at), hint
        )

    def refusals(self, name: str, faults: Mapping[str, object]) -> Found:
        """Faults of the document as a whole, said once."""
        for fault, present in faults.items():
            if present and self.is_first:
                yield self.say(
                    f"{name.lower()}-document", f"{name} refuses {fault}", REWRITE, self.document.root
                )

    def items(self, code: str, faulty: Callable[[Item], object], message: str, hint: str) -> RowFindings:
        items = self.model.items
        rows = [row for row, item in enumerate(items) if faulty(item)]
        return RowFindings(
            "error",
            code,
            rows,
            lambda row: message.format(repr(items[row].value)),
            self.model.itemsets.item_place,
            hint,
        )


def _either_scorer(file: Stored, name: str, *, no_output: str, no_measure: str, new_item: str) -> Found:
    model, code = file.model, name.lower()
    yield from file.refusals(name, {"gzip": file.document.lines.source.input.is_gzip})
    required = elements(file.document.version)["AssociationModel"].attributes
    for attribute in ("functionName",) if name == "JPMML" else required:
        if required[attribute].required and attribute not in file.element.attrib:
            yield file.say(f"{code}-document", f"{name} refuses a model with no {attribute}", "fill adds it")
    if file.element.find("MiningSchema/MiningField") is None:
        yield file.say(
            f"{code}-fields", f"{name} cannot score a model with no MiningSchema", "convert adds one"
        )
    elif model.group_field and not file.active:
        message = f"{name} refuses a group field with no active field beside it"
        yield file.say(f"{code}-fields", message, 'give the item field usageType="active"')
    if not model.outputs:
        yield file.say(f"{code}-no-output", f"{name} {no_output} a model with no Output", "convert adds one")
    for output, element in file.outputs():
        if output.rank_basis in MEASURES and (count := model.rules.table[output.rank_basis].null_count()):
            message = (
                f"{output.name!r} ranks by {output.rank_basis}, missing on {plural(count, 'rule')}: {name}"
            )
            yield file.say(f"{code}-missing-measure", f"{message} {no_measure}", "fill computes it", element)
    for element in file.element.iterfind("MiningSchema/MiningField") if model.group_field else ():
        field = file.active.get(element.get("name", ""))
        if (
            field
            and field.values
            and element.get("invalidValueTreatment", "returnInvalid") == "returnInvalid"
        ):
            message = (
                f"{name} {new_item} a basket with a product that is not among the Values of {field.name!r}"
            )
            yield file.say(
                f"{code}-new-item", message, 'set invalidValueTreatment="asIs"', element, "warning"
            )


def jpmml(file: Stored) -> Found:
    model, document = file.model, file.document
    has = f"the namespace {document.namespace}" if document.namespace else "a document with no namespace"
    faults = {
        has: document.namespace not in set(map(namespace, WITH_SCHEMA)),
        "a DOCTYPE": document.root.getroottree().docinfo.doctype,
    }
    yield from file.refusals("JPMML", faults)
    if not model.is_scorable:
        yield file.say(
            "jpmml-not-scorable", 'JPMML refuses a model with isScorable="false"', "ask its producer"
        )
    yield from _either_scorer(file, "JPMML", no_output="refuses", no_measure="fails", new_item="fails on")
    names = {field.name for field in model.fields}
    if model.group_field and len(file.active) > 1 and any(item.field is None for item in model.items):
        message = f"JPMML wants one active field beside the group field, not {len(file.active)}"
        yield file.say("jpmml-fields", message, 'give the others usageType="supplementary"')
    yield file.items(
        "jpmml-item",
        lambda item: item.field is not None and item.category is None,
        "JPMML fails on item {}, which has a field but no category",
        "name a true/false item by its value alone",
    )
    yield file.items(
        "jpmml-item",
        lambda item: not model.group_field and resolve(item, names) is None,
        "JPMML fails on item {}, which names no field in a model with no group field",
        'give the transaction\'s field usageType="group"',
    )
    for output, element in file.outputs():
        if (feature := element.get("feature", "predictedValue")) in ("affinity", "predictedValue"):
            instead = "affinity" if feature == "affinity" else "consequent"
            hint = f'write feature="ruleValue" ruleFeature="{instead}"'
            yield file.say(
                "jpmml-feature", f"JPMML fails on the feature {feature} of {output.name!r}", hint, element
            )
        if output.is_multi_valued and element.get("isMultiValued") != "1":
            message = f'JPMML gives one value for {output.name!r}, whose isMultiValued is not spelt "1"'
            yield file.say("jpmml-multi-valued", message, 'write isMultiValued="1"', element)
    checked = read_records(model.verification.xml, None)[0] if model.verification else {}
    for output, element in file.outputs():
        if output.name in checked and not _jpmml_verifies(output, grouped=bool(model.group_field)):
            message = f"JPMML's verify() fails on {output.name!r} even where the records are right"
            hint = "verify rule ids instead, as --verification does"
            yield file.say("jpmml-verification", message, hint, element, "warning")


def _jpmml_verifies(output: OutputField, *, grouped: bool) -> bool:
    """It compares a transaction's cells as a list of texts, and a table's cell as one value."""
    if grouped:
        return output.is_multi_valued and output.feature in ("ruleId", "entityId", "rule")
    return not output.is_multi_valued and output.feature not in ("antecedent", "consequent")


def pmml4s(file: Stored) -> Found:
    model, rules, document = file.model, file.model.rules, file.document
    with document.lines.source.input.open() as stream:
        has_mark = stream.read(3) == codecs.BOM_UTF8
    encoding = document.lines.encoding or "UTF-8"
    faults = {
        "a byte order mark": has_mark,
        f"text in {encoding}": encoding.upper() != "UTF-8" and not _is_plain_ascii(document),
        "a document with no Header": document.root.find("Header") is None,
    }
    yield from file.refusals("PMML4S", faults)
    yield from _either_scorer(
        file,
        "PMML4S",
        no_output="returns nothing for",
        no_measure="fails, or ranks by confidence instead",
        new_item="may return nulls for",
    )
    sizes = model.itemsets.members.sizes
    empty = {side for side in ("antecedent", "consequent") if (sizes[rules.table[side]] == 0).any()}
    reversed_orders: dict[tuple[str, str], Element] = {}
    for output, element in file.outputs():
        if element.get("feature") == "ruleValue":
            message = f"PMML4S fails on {output.name!r}: it does not implement the ruleValue feature"
            yield file.say(
                "pmml4s-feature", message, "use entityId, or a direct feature from PMML 4.2", element
            )
        if output.is_multi_valued:
            message = f"PMML4S gives at most one value for {output.name!r}: it ignores isMultiValued"
            yield file.say("pmml4s-multi-valued", message, "use a field for each rank", element)
        if output.feature in empty or (empty and output.feature == "rule"):
            message = f"PMML4S fails on {output.name!r} when it picks a rule with an empty side"
            yield file.say("pmml4s-empty-side", message, "ask for entityId instead", element, "warning")
        if output.rank_basis in MEASURES and rules.table[output.rank_basis].drop_nulls().n_unique() > 1:
            reversed_orders.setdefault((output.rank_basis, output.rank_order), element)
    for (basis, order), element in reversed_orders.items():
        message = f"PMML4S ranks backwards: for {order} {basis} it returns the last rule first"
        hint = "for PMML4S alone, ask for the opposite of the order that you want (--output-ascending)"
        yield file.say("pmml4s-ranking", message, hint, element)
    yield from _pmml4s_items(file)


def _is_plain_ascii(document: Document) -> bool:
    return all(chunk.isascii() and b"\0" not in chunk for chunk in document.lines.source.chunks())


def _pmml4s_items(file: Stored) -> Found:
    model, fields = file.model, {field.name: field for field in file.model.fields}
    booleans = {name for name, field in fields.items() if field.data_type == "boolean"}

    def field_of(item: Item) -> str | None:
        return item.field or (item.value.partition("=")[0] if "=" in item.value else None)

    # It reads only the fields that items name in this way, if any do.
    named = set(map(field_of, model.items)) - {None}

    def never_matches(item: Item) -> bool:
        if model.group_field:
            return item.field is not None and "=" not in item.value
        field, category = resolve(item, fields) or (None, None)
        if category is not None:
            return field in booleans
        return field not in booleans or item.field is not None or bool(named and field not in named)

    def refused(item: Item) -> bool:
        is_flag = item.field in booleans and item.value.lower() not in ("true", "false")
        return is_flag or field_of(item) not in (None, *fields)

    message = "PMML4S refuses item {}, whose value it takes for a field's name or content"
    yield file.items(
        "pmml4s-item", refused, message, "leave '=' out of products, and field off true/false items"
    )
    hint = "it matches plain products, a table of categories, or a table of booleans alone"
    yield file.items(
        "pmml4s-item",
        lambda item: never_matches(item) and not refused(item),
        "PMML4S never matches item {}",
        hint,
    )
