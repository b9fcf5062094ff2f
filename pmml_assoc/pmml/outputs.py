"""A model's OutputFields, from a document's skeleton and back into it.

An OutputField that the model has not changed is written as it was read, with whatever else it holds.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..finding_codes.writing import OUTPUT_NARROWED
from ..findings import Finding
from ..measures import MEASURES
from ..model import OutputField
from ..model.outputs import RULE_FEATURES, default_cut_to_rule_ids
from .checked_attributes import new_element
from .field_reading import read_choice
from .schema.content_model import allows
from .xml_tree import Element, find_or_add_child, remove_children


def read_outputs(model: Element) -> tuple[OutputField, ...]:
    return tuple(map(_read_output, model.iterfind("Output/OutputField")))


def _read_output(element: Element) -> OutputField:
    feature = read_choice(element, "feature", "predictedValue")
    if feature == "ruleValue":
        feature = read_choice(element, "ruleFeature", "consequent")
    rank = element.get("rank", "1").strip()
    return OutputField(
        element.get("name", ""),
        feature=feature,
        algorithm=read_choice(element, "algorithm", "exclusiveRecommendation"),
        rank=int(rank) if re.fullmatch("[+-]?[0-9]{1,18}", rank) else 1,  # the schema reports a bad one
        rank_basis=read_choice(element, "rankBasis", "confidence"),
        rank_order=read_choice(element, "rankOrder", "descending"),
        is_multi_valued=element.get("isMultiValued", "0").strip() in ("1", "true"),
    )


def write_outputs(model: Element, outputs: Sequence[OutputField], version: str) -> list[Finding]:
    """Make the model's Output hold these fields. Returns a note if the version made it leave some out."""
    wanted = tuple(outputs)
    written = _fit_for_pmml4s(model, wanted, version)
    if written != read_outputs(model):
        _replace_outputs(model, written, version)
    if written == wanted:
        return []
    message = f"the Output gives rule ids alone: in PMML {version}, more would make PMML4S fail"
    return [OUTPUT_NARROWED.finding(message)]


def _fit_for_pmml4s(
    model: Element, outputs: tuple[OutputField, ...], version: str
) -> tuple[OutputField, ...]:
    """PMML4S fails on `ruleFeature`. Where our default outputs would need it, only the rule ids stay."""
    has_rule_feature = allows(version, "OutputField", "ruleFeature")
    if not has_rule_feature or allows(version, "OutputField", "feature", "consequent"):
        return outputs
    fewer = default_cut_to_rule_ids(outputs)
    dropped = {output.name for output in outputs if output not in fewer}
    referred_to = model.xpath("(Output|ModelVerification)//@field")
    return fewer if dropped and dropped.isdisjoint(referred_to) else outputs


def _replace_outputs(model: Element, outputs: Sequence[OutputField], version: str) -> None:
    parent = find_or_add_child(model, "Output", after=("MiningSchema",))
    as_read = {_read_output(element): element for element in parent.iterfind("OutputField")}
    remove_children(parent, "OutputField")
    for output in outputs:
        parent.append(as_read[output] if output in as_read else _new_output_field(output, version))
    if not outputs:
        model.remove(parent)


def _new_output_field(output: OutputField, version: str) -> Element:
    is_number = output.feature in MEASURES
    return new_element(
        "OutputField",
        name=output.name,
        optype="continuous" if is_number else "categorical",
        dataType="double" if is_number else "string",
        **_feature_attributes(output.feature, version),
        algorithm=output.algorithm,
        rank=str(output.rank),
        rankBasis=output.rank_basis,
        rankOrder=output.rank_order,
        isMultiValued="1" if output.is_multi_valued else "0",
    )


def _feature_attributes(feature: str, version: str) -> dict[str, str]:
    """PMML says it in one of two ways: `feature="lift"`, or `feature="ruleValue" ruleFeature="lift"`."""
    # JPMML takes feature="affinity" for the distance to a cluster.
    can_stand_alone = feature != "affinity" and allows(version, "OutputField", "feature", feature)
    is_rule_feature = feature in RULE_FEATURES and feature != "entityId"
    if is_rule_feature and not can_stand_alone:
        return {"feature": "ruleValue", "ruleFeature": feature}
    return {"feature": feature}
