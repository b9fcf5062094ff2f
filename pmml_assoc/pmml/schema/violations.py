"""How one element breaks the schema of a version. `validate` reports these, and `convert` mends them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from .versions import ANY, WITH_SCHEMA, Slot, allows, elements

XML_SPACE = " \t\r\n"
_LOCATIONS = {
    "{http://www.w3.org/2001/XMLSchema-instance}" + name
    for name in ("schemaLocation", "noNamespaceSchemaLocation")
}
_KEPT = "convert keeps it in an Extension"


class Violation(NamedTuple):
    code: str
    subject: str  # the attribute or child at fault
    message: str
    hint: str | None
    value: str | None = None


def of_attributes(name: str, attributes: dict[str, str], version: str) -> Iterator[Violation]:
    yield from of_attribute_names(name, tuple(attributes), version)
    for key, declared in elements(version)[name].attributes.items():
        if key in attributes and not declared.takes(attributes[key]):
            yield of_bad_value(name, key, attributes[key], version)


@lru_cache(maxsize=1024)
def of_attribute_names(name: str, keys: tuple[str, ...], version: str) -> list[Violation]:
    declared = elements(version)[name].attributes
    absent = [key for key in declared if key not in keys]
    found = []
    for key in keys:
        if key.startswith("x-"):
            message = f"{name} has the attribute {key}; x- attributes are deprecated, and XSDs reject them"
            found.append(Violation("x-attribute", key, message, _KEPT))
        elif key not in declared and key not in _LOCATIONS:
            message = f"{name} has no attribute {key} in PMML {version}"
            hint = _elsewhere(v for v in WITH_SCHEMA if allows(v, name, key)) or _misspelt(key, absent)
            found.append(Violation("unknown-attribute", key, message, hint or _KEPT))
    for key in absent:
        if declared[key].required:
            message = f"{name} lacks the attribute {key}, which PMML {version} requires"
            expected = f": {declared[key].expected}" if declared[key].is_typed else ""
            found.append(Violation("missing-attribute", key, message, f"add {key}{expected}"))
    return found


def of_bad_value(name: str, key: str, value: str, version: str) -> Violation:
    declared = elements(version)[name].attributes[key]
    if declared.type == "decimal" and "e" in value.lower() and allows(WITH_SCHEMA[-1], name, key, value):
        message = f'{name} has {key}="{_brief(value)}", but PMML {version} allows no exponent there'
        return Violation("exponent", key, message, "write the number out in full, as convert does")
    message = f'{name} has {key}="{_brief(value)}", which is not valid in PMML {version}'
    hint = f"{key} must be {declared.expected}"
    if declared.choices:
        hint = _elsewhere(v for v in WITH_SCHEMA if allows(v, name, key, value)) or hint
    return Violation("invalid-value", key, message, hint, value)


def of_text(name: str, text: str, version: str) -> Iterator[Violation]:
    """`text` lies directly within the element. Where no child may stand, even white space counts."""
    declared = elements(version)[name]
    if not declared.has_text and (text.strip(XML_SPACE) if declared.slots else text):
        what = f'the text "{_brief(text.strip())}"' if text.strip() else "white space"
        yield Violation(
            "stray-text", "", f"{name} holds {what}, where PMML {version} allows none", "remove it"
        )


def of_children(
    name: str, children: Sequence[str], version: str
) -> Iterator[tuple[Violation, Sequence[int]]]:
    """Each breach with the positions of the children at fault, which are none if a child is missing."""
    slots = elements(version)[name].slots
    places, misplaced = arrange(slots, children)
    filling: dict[int | None, list[int]] = {}
    for position, place in enumerate(places):
        filling.setdefault(place, []).append(position)

    def by_name(positions: Iterable[int]) -> Iterable[tuple[str, list[int]]]:
        alike: dict[str, list[int]] = {}
        for position in positions:
            alike.setdefault(children[position], []).append(position)
        return alike.items()

    for child, positions in by_name(filling.get(None, ())):
        yield _unknown_child(name, child, version), positions
    for child, positions in by_name(misplaced):
        order = ", ".join(dict.fromkeys(_either(slots[p]) for p in sorted(set(places) - {None})))  # type: ignore[type-var,index]
        hint = f"PMML {version} wants the order {order}; convert sorts them"
        yield Violation("element-order", child, f"{child} is out of order in {name}", hint), positions
    present = Counter(children)
    for place, slot in enumerate(slots):
        held = filling.get(place, [])
        if len(held) > slot.most:
            for child, positions in by_name(held[int(slot.most) :]):
                message = f"{name} can hold only {slot.most} {_either(slot)}, but has {len(held):,}"
                yield (
                    Violation("surplus-element", child, message, "remove or merge the extra ones"),
                    positions,
                )
        elif slot.exclusive:
            for child, positions in list(by_name(held))[1:]:
                message = f"{name} cannot hold both {children[held[0]]} and {child} in PMML {version}"
                yield Violation("surplus-element", child, message, "keep one kind"), positions
        if len(held) < slot.least and (not slot.needed_by or any(present[n] for n in slot.needed_by)):
            lack = f"only {len(held)} of the {slot.least} {_either(slot)}s" if held else f"no {_either(slot)}"
            message = f"{name} has {lack} that PMML {version} requires" if held else f"{name} has {lack}"
            hint = "add one of " + ", ".join(slot.names) if slot.names[1:] else f"add the {_either(slot)}"
            if slot.names[0] in ("Header", "DataDictionary", "MiningSchema"):
                hint = "convert adds it"
            yield Violation("missing-element", slot.names[0], message, hint), ()


def arrange(slots: Sequence[Slot], children: Sequence[str]) -> tuple[list[int | None], list[int]]:
    """The slot of each child, if it has one, and the fewest children that must move to put all in order."""
    fitting = {
        child: [place for place, slot in enumerate(slots) if {child, ANY} & {*slot.names}]
        for child in set(children)
    }
    runs = [(fitting[child], len(list(run))) for child, run in groupby(children)]
    # For each slot, the most children that are in order and go no further, with the runs they come from.
    best: list[tuple[float, _Chain | None]] = [(0, None)] * len(slots)
    for run, (options, size) in enumerate(runs):
        for place in reversed(options):
            weight = size + 0.1 * slots[place].least  # in a tie, a required child stays
            longer = (best[place][0] + weight, _Chain(run, place, best[place][1]))
            best[place:] = [longer if longer[0] > other[0] else other for other in best[place:]]
    staying, link = {}, best[-1][1] if best else None
    while link:
        staying[link.run], link = link.place, link.previous
    places: list[int | None] = []
    misplaced: list[int] = []
    for run, (options, size) in enumerate(runs):
        if options and run not in staying:
            misplaced += range(len(places), len(places) + size)
        places += [staying.get(run, options[-1]) if options else None] * size
    return places, misplaced


class _Chain(NamedTuple):
    run: int
    place: int
    previous: "_Chain | None"


@lru_cache(maxsize=1024)
def _unknown_child(name: str, child: str, version: str) -> Violation:
    def holds(parent: str, version: str) -> bool:
        return allows(version, parent) and child in elements(version)[parent].children

    homes = [parent for parent in elements(version) if holds(parent, version)]
    hint = (
        _elsewhere(v for v in WITH_SCHEMA if holds(name, v))
        or (f"it belongs in {' or '.join(homes)}" if 0 < len(homes) <= 3 else None)
        or ("it is not in the document's namespace" if "}" in child else None)
        or _misspelt(child, elements(version)[name].children)
    )
    return Violation("unknown-element", child, f"{name} cannot hold {child} in PMML {version}", hint or _KEPT)


def _either(slot: Slot) -> str:
    if len(slot.names) > 2:
        return "model" if "AssociationModel" in slot.names else "expression"
    return " or ".join(slot.names).replace(ANY, "cell")


def _elsewhere(versions: Iterable[str]) -> str | None:
    if not (found := list(versions)):
        return None
    return (
        f"PMML has it from {found[0]}" if found[-1] == WITH_SCHEMA[-1] else f"PMML has it up to {found[-1]}"
    )


def _misspelt(word: str, options: Iterable[str]) -> str | None:
    folded = {option.lower(): option for option in options}
    close = get_close_matches(word.lower()[:100], folded, n=1, cutoff=0.8)
    return f"did you mean {folded[close[0]]}?" if close else None


def _brief(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."
