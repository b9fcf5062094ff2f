"""What a model remembers of its file: enough to give line numbers, and to write the rest of it back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..findings import Code, Locate, Place, RowFindings
from ..reports import Report
from ..runtime.files import Input

if TYPE_CHECKING:
    from .association_model import AssociationModel
    from .columns import RuleColumns
    from .fields import Field
    from .outputs import OutputField
    from .printed_column import PrintedColumn


@dataclass(frozen=True)
class Origin:
    """A model's `origin`: the document that it was read from. Only the library makes one.

    >>> from pmml_assoc import read
    >>> read("fixtures/shop.pmml").origin.version
    '4.4'
    """

    version: str
    skeleton: bytes = field(repr=False)
    """The document without its items, itemsets and rules, and with PMML's namespace taken off."""
    index: int
    """Which of the document's association models this is."""
    locate: Locate = field(repr=False)
    """The place of the model's n-th child of a tag, or of the model itself for no tag."""
    attributes: Mapping[str, str] = field(repr=False)
    """The model's attributes as printed."""
    findings: Report
    """What the reader found wrong with this model and its document."""
    models: tuple[AssociationModel, ...] = field(default=(), repr=False)
    """All the document's association models, as read. Empty if it has only one, and no findings.

    Writing puts the other models back. This model's own entry shows whether `findings` still apply to it.
    """
    source: Input | None = field(default=None, repr=False)
    """The file or the bytes that were read. A pickle leaves the bytes out."""
    printed: Mapping[str, Mapping[str, PrintedColumn]] = field(default_factory=dict, repr=False)
    """How the measures of the "rules" and of the "itemsets" were printed."""

    def with_its_digits(self, rules: RuleColumns) -> RuleColumns:
        """Rules and itemsets that were rebuilt from objects get the file's digits back."""
        itemsets = rules.itemsets.printed_like(self.printed.get("itemsets", {}))
        if itemsets is not rules.itemsets:
            rules = replace(rules, itemsets=itemsets)
        return rules.printed_like(self.printed.get("rules", {}))


@dataclass(frozen=True)
class Verification:
    """A model's sample baskets as XML, and what their results depend on. `with_verification` makes one.

    >>> from pmml_assoc import with_verification
    >>> "<ModelVerification" in with_verification("fixtures/shop.pmml", [["butter"]]).verification.xml
    True
    """

    xml: str
    basis: tuple[RuleColumns, tuple[Field, ...], tuple[OutputField, ...]] = field(repr=False)


def origin_to_pickle(model: AssociationModel) -> Origin | None:
    """A model's origin, without the bytes that were read and without rows that the model has since lost."""
    origin = model.origin
    if origin is None:
        return None
    if origin.source is not None and isinstance(origin.source.content, bytes):
        origin = replace(origin, source=None)
    if not origin.models:
        return origin
    # The model as read only serves to tell whether the findings still apply, which is decided here.
    origin = replace(origin, findings=model.file_findings)
    models = list(origin.models)
    models[origin.index] = replace(model, origin=replace(origin, models=()))
    return replace(origin, models=tuple(models))


def place_of(model: AssociationModel) -> Place:
    """Where the model's own element stands in its file."""
    return model.origin.locate(None, 0) if model.origin else (None, None)


def about_model(model: AssociationModel, code: Code, message: str, **details: object) -> RowFindings:
    """A finding about the model as a whole."""
    return code.once(lambda: place_of(model), message, **details)
