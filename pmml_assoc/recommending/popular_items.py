"""The items to fall back on when the rules offer too few."""

import numpy as np

from ..errors import ModelError
from ..int_sets import Floats, Ints
from ..model import AssociationModel
from ..model.implied_measures import implied_supports


def popular_items(model: AssociationModel) -> tuple[Ints, Floats]:
    """The rows and the supports of the items whose support the model determines, most popular first."""
    rules, itemsets = model.rules, model.itemsets
    _, of_antecedents, of_consequents = implied_supports(model)
    by_item = np.full(len(model.items), np.nan)
    for rows, supports in (
        (rules.antecedents, of_antecedents),
        (rules.consequents, of_consequents),
        (np.arange(len(itemsets)), itemsets.numbers("support")),  # last, since a stored support is the best
    ):
        known = (itemsets.sets.sizes[rows] == 1) & (supports > 0)
        by_item[itemsets.sets.take(rows[known]).members] = supports[known]
    items = np.flatnonzero(by_item > 0)
    if not len(items):
        raise ModelError("the model does not say how popular any item is; fill computes that from data")
    items = items[np.argsort(-by_item[items], kind="stable")]
    return items, by_item[items]
