"""What each tool calls the columns of a table of rules or itemsets."""

from collections.abc import Iterable

from ..measures import MEASURES
from ..model.frames import DETAILS
from ..model.item_names import loose

RULE_SIDES = ("antecedent", "consequent")
SIDES = (*RULE_SIDES, "items")
"""The columns that hold sets of items."""
_OTHER_NAMES: dict[str, tuple[str, ...]] = {
    "antecedent": ("antecedents", "lhs"),
    "consequent": ("consequents", "rhs"),
    "items": ("itemset", "itemsets"),
    "rule": ("rules",),
    "rule_id": (),
    "id": (),
    **dict.fromkeys(MEASURES, ()),
    "confidence": ("conf", "strength"),
    "support": ("supp",),
    "affinity": ("jaccard",),
    "antecedent_support": ("coverage", "lhs_support"),
    "consequent_support": ("rhs_support",),
    "count": ("freq",),
    "number_of_transactions": (),
    "group_field": (),
    "model_kind": (),
    **{f"{side}_{detail}": () for side in SIDES for detail in DETAILS},
}
_ROLES = {loose(name): role for role, others in _OTHER_NAMES.items() for name in (role, *others)}
MLXTEND_HEADINGS = {"antecedents", "itemsets"}
ARULES_HEADINGS = {"rules", "lhs", "items"}


def role_of(heading: str) -> str | None:
    """Our own name for a column.

    >>> role_of("LHS"), role_of("Antecedent Support"), role_of("conviction")
    ('antecedent', 'antecedent_support', None)
    """
    return _ROLES.get(loose(heading))


def names_rules(headings: Iterable[str]) -> bool:
    """Whether these columns are enough for a table of rules or itemsets."""
    roles = set(map(role_of, headings))
    return set(RULE_SIDES) <= roles or "rule" in roles or "items" in roles


def known_headings(rows: Iterable[list[str]]) -> list[str]:
    """The most headings that we know in any one of these rows, provided that they name rules or itemsets.

    >>> known_headings([["Rules"], ["lhs", "rhs", "conviction", "lift"], ["a", "b", "1", "2"]])
    ['lhs', 'rhs', 'lift']
    """
    known = ([cell for cell in row if role_of(cell)] for row in rows)
    return max(filter(names_rules, known), key=len, default=[])
