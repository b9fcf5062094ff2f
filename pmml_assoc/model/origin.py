"""What a model remembers of its file: enough to point at lines and to write the rest back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..findings import Place, Report

if TYPE_CHECKING:
    from .association import AssociationModel
    from .columns import Rules
    from .fields import Field, OutputField


@dataclass(frozen=True)
class Origin:
    version: str
    skeleton: bytes = field(repr=False)
    """The document without its items, itemsets and rules, and with PMML's namespace taken off."""
    index: int
    """Which of the document's association models this is."""
    place: Callable[[str | None, int | None], Place] = field(repr=False)
    """The place of the model's n-th child of a tag, or of the model itself for no tag."""
    attributes: Mapping[str, str] = field(repr=False)
    """The model's attributes as printed."""
    findings: Report
    """What the reader found wrong with this model and its document."""
    models: tuple[AssociationModel, ...] = field(default=(), repr=False)
    """All the document's association models, as read, if it has several or there are findings."""


@dataclass(frozen=True)
class Verification:
    """The XML of a ModelVerification, and what its expected results depend on."""

    xml: str
    basis: tuple[Rules, tuple[Field, ...], tuple[OutputField, ...]] = field(repr=False)
