"""How one element breaks the schema of a version. `validate` reports these, and `convert` repairs them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from ...finding_codes import schema as codes
from ...findings import Code
from .child_order import arrange
from .content_model import ANY, Slot, allows, elements
from .versions import WITH_SCHEMA

XML_SPACE = " \t\r\n"
ADDED_BY_CONVERT = ("Header", "DataDictionary", "MiningSchema")
"""Elements that every version requires, and that writing supplies if they are missing."""
_ALLOWED_ON_ANY_ELEMENT = {
    "{http://www.w3.org/2001/XMLSchema-instance}" + name
    for name in ("schemaLocation", "noNamespaceSchemaLocation")
}


class Violation(NamedTuple):
    code: Code
    subject: str
    """The name of the attribute or child at fault, if there is one."""
    message: str
    value: str | None = None
    """The attribute's text, for an invalid value."""

    def is_a(self, *kinds: Code) -> bool:
        """Whether it has one of these codes, whatever its hint."""
        return any(self.code.name == kind.name for kind in kinds)


ChildViolation = tuple[Violation, Sequence[int]]
"""A violation and the positions of the children at fault. There are none if a child is missing."""


def of_attributes(tag: str, attributes: dict[str, str], version: str) -> Iterator[Violation]:
    yield from of_attribute_names(tag, tuple(attributes), version)
    for name, declared in elements(version)[tag].attributes.items():
        if name in attributes and not declared.takes(attributes[name]):
            yield of_bad_value(tag, name, attributes[name], version)


@lru_cache(maxsize=1024)
def of_attribute_names(tag: str, names: tuple[str, ...], version: str) -> list[Violation]:
    declared = elements(version)[tag].attributes
    absent = [name for name in declared if name not in names]
    unknown = [name for name in names if name not in declared and name not in _ALLOWED_ON_ANY_ELEMENT]
    return [
        *(_unknown_attribute(tag, name, absent, version) for name in unknown),
        *(missing_attribute(tag, name, version) for name in absent if declared[name].required),
    ]


def _unknown_attribute(tag: str, name: str, absent: Sequence[str], version: str) -> Violation:
    if name.startswith("x-"):
        message = f"{tag} has the attribute {name}; x- attributes are deprecated, and XSDs reject them"
        return Violation(codes.X_ATTRIBUTE, name, message)
    having = [other for other in WITH_SCHEMA if allows(other, tag, name)]
    hint = _versions_hint(having) or _spelling_hint(name, absent)
    message = f"{tag} has no attribute {name} in PMML {version}"
    return Violation(_with_better_hint(codes.UNKNOWN_ATTRIBUTE, hint), name, message)


def missing_attribute(tag: str, name: str, version: str) -> Violation:
    declared = elements(version)[tag].attributes[name]
    hint = f"add {name}: {declared.expected}" if declared.is_typed else f"add {name}"
    message = f"{tag} lacks the attribute {name}, which PMML {version} requires"
    return Violation(codes.MISSING_ATTRIBUTE.with_hint(hint), name, message)


def of_bad_value(tag: str, name: str, value: str, version: str) -> Violation:
    declared = elements(version)[tag].attributes[name]
    stated = f'{tag} has {name}="{_shortened(value)}"'
    if declared.type == "decimal" and "e" in value.lower() and allows(WITH_SCHEMA[-1], tag, name, value):
        return Violation(codes.EXPONENT, name, f"{stated}, but PMML {version} allows no exponent there")
    hint = f"{name} must be {declared.expected}"
    if declared.choices:
        hint = _versions_hint([other for other in WITH_SCHEMA if allows(other, tag, name, value)]) or hint
    message = f"{stated}, which is not valid in PMML {version}"
    return Violation(codes.INVALID_VALUE.with_hint(hint), name, message, value)


def of_text(tag: str, text: str, version: str) -> Violation | None:
    """`text` lies directly within the element. Where no child is allowed, even white space counts."""
    declared = elements(version)[tag]
    stray = text.strip(XML_SPACE) if declared.slots else text
    if declared.has_text or not stray:
        return None
    what = f'the text "{_shortened(text.strip())}"' if text.strip() else "white space"
    return Violation(codes.STRAY_TEXT, "", f"{tag} holds {what}, where PMML {version} allows none")


def of_children(tag: str, children: Sequence[str], version: str) -> Iterator[ChildViolation]:
    """`children` are the names of the element's children, in order."""
    slots = elements(version)[tag].slots
    slot_numbers, misplaced = arrange(slots, children)
    in_slot: defaultdict[int | None, list[int]] = defaultdict(list)
    for position, number in enumerate(slot_numbers):
        in_slot[number].append(position)

    for child, positions in _by_name(children, in_slot[None]).items():
        yield _unknown_child(tag, child, version), positions
    for child, positions in _by_name(children, misplaced).items():
        filled = [slot for number, slot in enumerate(slots) if in_slot[number]]
        yield _misplaced_child(tag, child, filled, version), positions
    present = set(children)
    for number, slot in enumerate(slots):
        held = in_slot[number]
        yield from _surplus_children(tag, slot, children, held, version)
        is_needed = not slot.needed_by or not present.isdisjoint(slot.needed_by)
        if is_needed and len(held) < slot.min_occurs:
            yield _missing_child(tag, slot, len(held), version), ()


def _by_name(children: Sequence[str], positions: Iterable[int]) -> dict[str, list[int]]:
    grouped = defaultdict(list)
    for position in positions:
        grouped[children[position]].append(position)
    return grouped


@lru_cache(maxsize=1024)
def _unknown_child(tag: str, child: str, version: str) -> Violation:
    code = _with_better_hint(codes.UNKNOWN_ELEMENT, _unknown_child_hint(tag, child, version))
    return Violation(code, child, f"{tag} cannot hold {child} in PMML {version}")


def _unknown_child_hint(tag: str, child: str, version: str) -> str | None:
    def can_hold(parent: str, version: str) -> bool:
        return allows(version, parent) and child in elements(version)[parent].children

    if hint := _versions_hint([other for other in WITH_SCHEMA if can_hold(tag, other)]):
        return hint
    right_parents = [parent for parent in elements(version) if can_hold(parent, version)]
    if 0 < len(right_parents) <= 3:
        return f"it belongs in {' or '.join(right_parents)}"
    if "}" in child:
        return "it is not in the document's namespace"
    return _spelling_hint(child, elements(version)[tag].children)


def _misplaced_child(tag: str, child: str, filled: Sequence[Slot], version: str) -> Violation:
    order = ", ".join(dict.fromkeys(map(_slot_name, filled)))
    hint = f"PMML {version} wants the order {order}; {codes.ELEMENT_ORDER.advice}"
    return Violation(codes.ELEMENT_ORDER.with_hint(hint), child, f"{child} is out of order in {tag}")


def _surplus_children(
    tag: str, slot: Slot, children: Sequence[str], held: Sequence[int], version: str
) -> Iterator[ChildViolation]:
    """`held` are the positions of the children in the slot."""
    if len(held) > slot.max_occurs:
        message = f"{tag} can hold only {slot.max_occurs} {_slot_name(slot)}, but has {len(held):,}"
        for child, positions in _by_name(children, held[int(slot.max_occurs) :]).items():
            yield Violation(codes.SURPLUS_ELEMENT, child, message), positions
    elif slot.exclusive:
        for child, positions in list(_by_name(children, held).items())[1:]:
            message = f"{tag} cannot hold both {children[held[0]]} and {child} in PMML {version}"
            yield Violation(codes.SURPLUS_ELEMENT.with_hint("keep one kind"), child, message), positions


def _missing_child(tag: str, slot: Slot, count: int, version: str) -> Violation:
    name = _slot_name(slot)
    if count:
        message = f"{tag} has only {count} of the {slot.min_occurs} {name}s that PMML {version} requires"
    else:
        message = f"{tag} has no {name}"
    if slot.names[0] in ADDED_BY_CONVERT:
        code = codes.MISSING_ELEMENT
    elif len(slot.names) > 1:
        code = codes.MISSING_ELEMENT.with_hint("add one of " + ", ".join(slot.names))
    else:
        code = codes.MISSING_ELEMENT.with_hint(f"add the {name}")
    return Violation(code, slot.names[0], message)


def _slot_name(slot: Slot) -> str:
    """What a message calls the children that may fill a slot."""
    if len(slot.names) > 2:
        return "model" if "AssociationModel" in slot.names else "expression"
    return " or ".join(slot.names).replace(ANY, "cell")


def _with_better_hint(code: Code, hint: str | None) -> Code:
    return code.with_hint(hint) if hint else code


def _versions_hint(having: Sequence[str]) -> str | None:
    """Names the versions that have what this version lacks."""
    if not having:
        return None
    if having[-1] == WITH_SCHEMA[-1]:
        return f"PMML has it from {having[0]}"
    return f"PMML has it up to {having[-1]}"


def _spelling_hint(word: str, known_words: Collection[str]) -> str | None:
    by_lower_case = {known.lower(): known for known in known_words}
    close = get_close_matches(word.lower()[:100], by_lower_case, n=1, cutoff=0.8)
    return f"did you mean {by_lower_case[close[0]]}?" if close else None


def _shortened(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."
