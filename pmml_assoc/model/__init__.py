"""The in-memory model: dataclasses outside, columns inside. It knows nothing of XML."""

from .association import AssociationModel
from .columns import ItemSets, Rules
from .elements import AssociationRule, Item, ItemSet
from .fields import Field, OutputField, portable_outputs
from .origin import Origin, Verification

__all__ = [
    "AssociationModel",
    "AssociationRule",
    "Field",
    "Item",
    "ItemSet",
    "ItemSets",
    "Origin",
    "OutputField",
    "Rules",
    "Verification",
    "portable_outputs",
]
