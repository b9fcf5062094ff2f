"""A model together with the XML that it was read from, since consumers care how things are written."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ...findings import Code, Finding, RowFindings
from ...model import AssociationModel, Field, Item, OutputField
from ...pmml.reading.document import Document
from ...pmml.xml_tree import Element


@dataclass(frozen=True)
class ModelInFile:
    document: Document
    model: AssociationModel
    element: Element
    """The AssociationModel element."""

    @cached_property
    def active_fields(self) -> dict[str, Field]:
        return {field.name: field for field in self.model.fields if field.usage == "active"}

    def outputs(self) -> Iterator[tuple[OutputField, Element]]:
        """Each output field, with its element."""
        return zip(self.model.outputs, self.element.iterfind("Output/OutputField"), strict=False)

    def finding(self, code: Code, message: str, at: Element | None = None) -> Finding:
        """A finding on the line of an element, by default the model's own."""
        return code.finding(message, self.document.lines.of(self.element if at is None else at))

    def item_findings(self, code: Code, *, where: Callable[[Item], bool], message: str) -> RowFindings:
        """A finding on each item for which `where` is true. `{}` in the message stands for its value."""
        items = self.model.items
        return code.each(
            [row for row, item in enumerate(items) if where(item)],
            lambda row: message.format(repr(items[row].value)),
            self.model.itemsets.item_place,
        )
