"""Why two models, or two of their parts, are not equal. Unlike `diff`, this counts ids and every digit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import fields
from typing import Any

from ..measures import MEASURES
from ..model import AssociationModel, AssociationRule, Item, ItemSet, ItemSetColumns, RuleColumns
from ..model.attributes import ATTRIBUTES
from ..model.outputs import default_cut_to_rule_ids
from ..wording import plural


def why_unequal(left: object, right: object) -> Iterator[str]:
    """A line for each thing that makes `left != right`, and none for types that are not ours.

    Args:
        left: A model, its `rules` or `itemsets`, one rule, itemset or item, or a list of any of these.
        right: Another of the same kind.

    >>> print(*why_unequal(AssociationRule(["a"], ["b"], 0.3), AssociationRule(["a"], ["b"], 0.1 + 0.2)))
    support: 0.3 != 0.30000000000000004
    """
    match left, right:
        case AssociationModel(), AssociationModel():
            yield from _models(left, right)
        case RuleColumns(), RuleColumns():
            yield from _rules(left, right, ids_count=True)
        case (RuleColumns(), [*_]) | ([*_], RuleColumns()) if _all_are(AssociationRule, left, right):
            yield from _rules(left, right, ids_count=False)
        case (ItemSetColumns(), [*_]) | ([*_], ItemSetColumns()) if _all_are(ItemSet, left, right):
            yield from _itemsets_in_order(left, right)
        case AssociationRule(), AssociationRule():
            yield from _rule(left, right)
        case ItemSet(), ItemSet():
            yield from _only_on_one_side("item", *([_bare(item) for item in side] for side in (left, right)))
        case Item(), Item():
            yield from _item(left, right)
        case [*ones], [*others]:
            yield from _by_position(ones, others)


def _by_position(left: Sequence[object], right: Sequence[object]) -> Iterator[str]:
    """Nothing for lists of different lengths, whose members may not pair up."""
    if len(left) == len(right):
        for index, pair in enumerate(zip(left, right, strict=True)):
            yield from (f"at index {index}: {line}" for line in why_unequal(*pair))


def _all_are(kind: type, *sequences: Any) -> bool:
    return all(isinstance(each, kind) for sequence in sequences for each in sequence)


def _models(left: AssociationModel, right: AssociationModel) -> Iterator[str]:
    yield from _rules(left.rules, right.rules, ids_count=True)
    yield from _attributes(left, right, ATTRIBUTES)
    yield from _items(left.items, right.items)
    yield from _itemsets(left.itemsets, right.itemsets)
    yield from _named("field", set(left.fields), set(right.fields))
    outputs = [default_cut_to_rule_ids(model.outputs) for model in (left, right)]
    if outputs[0] != outputs[1]:
        yield from list(_named("output", left.outputs, right.outputs)) or ["the outputs are in another order"]


def _attributes(left: object, right: object, names: Iterable[str], owner: str = "") -> Iterator[str]:
    for name in names:
        one, other = getattr(left, name), getattr(right, name)
        if one != other:
            yield f"{owner}{name}: {one!r} != {other!r}"


def _rule(left: AssociationRule, right: AssociationRule, owner: str = "") -> Iterator[str]:
    return _attributes(left, right, ("antecedent", "consequent", *MEASURES), owner)


def _rules(left: Any, right: Any, *, ids_count: bool) -> Iterator[str]:
    """Rules are paired by their sides, so that one missing rule does not make all the later ones differ."""
    if len(left) != len(right):
        yield f"{plural(len(left), 'rule')} != {plural(len(right), 'rule')}"
    ours, theirs = (_by_key((_sides(rule), rule) for rule in rules) for rules in (left, right))
    yield from _unpaired(ours, theirs, _label)
    shared, in_their_order = [key for key in ours if key in theirs], [key for key in theirs if key in ours]
    for key, other_key in zip(shared, in_their_order, strict=True):
        if key != other_key:
            yield f"the order differs, first where {_label(ours[key])} faces {_label(theirs[other_key])}"
            break
    for key in shared:
        owner = f"{_label(ours[key])}: "
        yield from _rule(ours[key], theirs[key], owner)
        yield from _attributes(ours[key], theirs[key], ["id"] if ids_count else [], owner)


def _sides(rule: AssociationRule) -> Hashable:
    return rule.antecedent.key, rule.consequent.key


def _label(rule: AssociationRule) -> str:
    name = "rule" if rule.id is None else f"rule {rule.id}"
    return f"{name} {rule.antecedent} -> {rule.consequent}"


def _by_key(pairs: Iterable[tuple[Hashable, Any]]) -> dict[Hashable, Any]:
    """Each part under its key and the number of earlier parts with that key, so that repeats count."""
    seen: Counter[Hashable] = Counter()
    by_key: dict[Hashable, Any] = {}
    for key, part in pairs:
        by_key[key, seen[key]] = part
        seen[key] += 1
    return by_key


def _unpaired(
    left: dict[Hashable, Any], right: dict[Hashable, Any], label: Callable[[Any], str]
) -> Iterator[str]:
    for side, own, others in (("left", left, right), ("right", right, left)):
        yield from (f"only on the {side}: {label(part)}" for key, part in own.items() if key not in others)


def _paired(
    noun: str, left: Iterable[tuple[Hashable, Any]], right: Iterable[tuple[Hashable, Any]]
) -> tuple[list[str], list[tuple[Any, Any]]]:
    """Lines for the parts that only one side has, and the rest in pairs. Each part comes with its key."""
    ours, theirs = _by_key(left), _by_key(right)
    lines = list(_unpaired(ours, theirs, lambda part: f"{noun} {part!r}"))
    return lines, [(part, theirs[key]) for key, part in ours.items() if key in theirs]


def _only_on_one_side(noun: str, left: Iterable[Hashable], right: Iterable[Hashable]) -> list[str]:
    lines, _ = _paired(noun, ((part, part) for part in left), ((part, part) for part in right))
    return lines


def _bare(item: Item) -> Item:
    """The item with only what tells it from others."""
    value, field, category = item.key
    return Item(value, field=field, category=category)


def _item(left: Item, right: Item, owner: str = "") -> Iterator[str]:
    names = ("value", "field", "category") if left.key != right.key else ()
    return _attributes(left, right, (*names, "mapped_value", "weight"), owner)


def _items(left: Sequence[Item], right: Sequence[Item]) -> Iterator[str]:
    lines, pairs = _paired("item", *(((item.key, item) for item in items) for items in (left, right)))
    yield from lines
    for one, other in pairs:
        yield from _item(one, other, f"item {one.value!r}: ")


def _itemsets(left: ItemSetColumns, right: ItemSetColumns) -> Iterator[str]:
    lines, pairs = _paired("itemset", *(((each.key, each) for each in side) for side in (left, right)))
    yield from lines
    for one, other in pairs:
        yield from _attributes(one, other, ["support"], f"itemset {one}: ")


def _itemsets_in_order(left: Any, right: Any) -> Iterator[str]:
    if len(left) != len(right):
        yield f"{plural(len(left), 'itemset')} != {plural(len(right), 'itemset')}"
    for row, (one, other) in enumerate(zip(left, right, strict=False)):
        if one != other:
            yield f"itemsets[{row}]: {one!r} != {other!r}"


def _named(noun: str, left: Iterable[Any], right: Iterable[Any]) -> Iterator[str]:
    """For fields and outputs, which are dataclasses with a name."""
    in_order = (sorted(parts, key=lambda part: part.name) for parts in (left, right))
    lines, pairs = _paired(noun, *(((part.name, part) for part in parts) for parts in in_order))
    yield from lines
    for one, other in pairs:
        compared = (each.name for each in fields(one) if each.compare)
        yield from _attributes(one, other, compared, f"{noun} {one.name!r}: ")
