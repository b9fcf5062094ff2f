"""One small data set, and models to read it with."""

from pmml_assoc import AssociationModel, Item, read_transactions

BASKETS = [
    ["bread", "crème", "milk"],
    ["milk"],
    ["007", "bread"],
    ["NA", "bread", "milk", "tea, green"],
    ["crème", "milk"],
    ["bread", "milk"],
]
ITEMS = sorted({item for basket in BASKETS for item in basket})
PAIRS = [(number, item) for number, basket in enumerate(BASKETS, 101) for item in basket]


def model_of(*items, **attributes):
    """A model that uses each of these items."""
    return AssociationModel(itemsets=[[item] for item in items], **attributes)


def cell(field, category=None):
    return Item(field if category is None else f"{field}={category}", field=field, category=category)


def read(text, model=None, **options):
    return read_transactions(text.encode(), model=model, **options)


def codes(data):
    return [note.code for note in data.notes]
