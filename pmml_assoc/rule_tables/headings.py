"""What each tool calls the columns of a table of rules or itemsets."""

from ..measures import MEASURES
from ..model.frames import DETAILS
from ..model.item_names import loose

SIDES = ("antecedent", "consequent", "items")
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
MLXTEND = {"antecedents", "itemsets"}


def role_of(heading: str) -> str | None:
    """Our own name for a column.

    >>> role_of("LHS"), role_of("Antecedent Support"), role_of("conviction")
    ('antecedent', 'antecedent_support', None)
    """
    return _ROLES.get(loose(heading))


def names_rules(headings: list[str]) -> bool:
    roles = set(map(role_of, headings))
    return {"antecedent", "consequent"} <= roles or bool(roles & {"rule", "items"})
