"""The in-memory model: dataclasses outside, columns inside. It knows nothing of XML."""

from .association_model import AssociationModel
from .columns import ItemSetColumns, RuleColumns
from .elements import AssociationRule, Item, ItemSet
from .fields import Field
from .header import Application, Header
from .outputs import OutputField, portable_outputs
from .provenance import Origin, Verification

__all__ = [
    "Application",
    "AssociationModel",
    "AssociationRule",
    "Field",
    "Header",
    "Item",
    "ItemSet",
    "ItemSetColumns",
    "Origin",
    "OutputField",
    "RuleColumns",
    "Verification",
    "portable_outputs",
]
