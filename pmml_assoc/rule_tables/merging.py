"""Rules from several models as the rules of one."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from ..model import AssociationRule, Item, ItemSet
from ..model.elements import ItemKey


def merged_without_numbers(rules: Iterable[AssociationRule]) -> list[AssociationRule]:
    """Each rule once, with no measure. Ids stay only if no two rules have the same one.

    Of several descriptions of one item, the first is kept.
    """
    items: dict[ItemKey, Item] = {}

    @cache
    def plain(side: ItemSet) -> ItemSet:
        members = [items.setdefault(item.key, replace(item, id=None)) for item in side]
        return ItemSet(members, extensions=side.extensions, member_extensions=side.member_extensions)

    distinct: dict[tuple[ItemSet, ItemSet], AssociationRule] = {}
    for rule in rules:
        distinct.setdefault((plain(rule.antecedent), plain(rule.consequent)), rule)
    ids = [rule.id for rule in distinct.values() if rule.id is not None]
    keeps_ids = len(set(ids)) == len(ids)
    return [
        AssociationRule(*sides, id=rule.id if keeps_ids else None, extensions=rule.extensions)
        for sides, rule in distinct.items()
    ]
