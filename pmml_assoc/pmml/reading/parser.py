"""One pass over a document. Each model's Items, Itemsets and rules go into columns; the rest stays a tree."""

from __future__ import annotations

from lxml import etree

from .attribute_columns import BULK, KNOWN_ATTRIBUTES, TextColumns, extract_columns
from .namespaces import move
from .number_columns import TableBuilder
from .parallel_chunks import Chunk, parse_ahead
from .xml_source import SAFE, XmlSource


def parse_document(source: XmlSource, top: etree._Element) -> tuple[etree._Element, list[ModelParser]]:
    """The document's skeleton, and what each of its models holds. `top` is what `source.root()` gave."""
    parser = _DocumentParser(top)
    try:
        for chunk in parse_ahead(source.chunks(), top):
            parser.add(chunk)
    except etree.XMLSyntaxError as error:
        source.refuse_syntax(error, at_end=False)
    try:
        return parser.close(), parser.models
    except etree.XMLSyntaxError as error:
        source.refuse_syntax(error, at_end=True)


class _DocumentParser:
    def __init__(self, top: etree._Element) -> None:
        self.models: list[ModelParser] = []
        self._uri, self._namespaces = etree.QName(top).namespace, top.nsmap
        model_tag = f"{{{self._uri or ''}}}AssociationModel"
        self._parser = etree.XMLPullParser(events=("start",), tag=model_tag, **SAFE)

    def add(self, chunk: Chunk) -> None:
        children_before = self._children_of_model()
        self._feed(chunk.head)
        if chunk.columns and self._children_of_model() > children_before:
            # The rest is skipped. A comment ends the head, and line ends keep the lines of errors right.
            self._feed(b"<!---->" + b"\n" * chunk.rest.count(b"\n"))
            self.models[-1].take_parsed_ahead(chunk.columns)
        else:
            self._feed(chunk.rest)
            self._start_new_models()
            if self.models:
                self.models[-1].take_complete_children()

    def close(self) -> etree._Element:
        root: etree._Element = self._parser.close()
        self._start_new_models()
        if self.models:
            self.models[-1].finish()
        return root

    def _feed(self, xml: bytes) -> None:
        self._parser.feed(xml)
        if errors := self._parser.feed_error_log.filter_from_errors():  # such as an undeclared prefix
            raise etree.XMLSyntaxError(errors[0].message, errors[0].type, errors[0].line, 0)

    def _start_new_models(self) -> None:
        for _, element in self._parser.read_events():
            is_child_of_root = len(list(element.iterancestors())) == 1
            if is_child_of_root:
                if self.models:
                    self.models[-1].finish()
                self.models.append(ModelParser(element, self._uri))

    def _children_of_model(self) -> int:
        """How many children the latest model has, or 0 if what was parsed ahead cannot be used for it."""
        if self.models and self.models[-1].element.nsmap == self._namespaces:
            return len(self.models[-1].element)
        return 0


class ModelParser:
    """Empties an AssociationModel element into columns, while the document's parser is filling it."""

    def __init__(self, element: etree._Element, uri: str | None) -> None:
        self.element, self.uri = element, uri
        self.tables = {kind: TableBuilder(names) for kind, names in KNOWN_ATTRIBUTES.items()}
        self.itemset_sizes: list[int] = []
        self.misplaced: dict[str, int] = {}
        """The row of the first Item after an Itemset or a rule, and of the first Itemset after a rule."""
        self.stray_text = ""
        """The first text in or between the elements, where PMML has none."""
        self._other_children = etree.Element("others")
        """They wait here until the end, so that they are not searched again with every chunk."""
        self._new_extensions: list[dict[str, str]] = []

    def take_complete_children(self) -> None:
        """Take every child but the last, which the document's parser may still be adding to."""
        if len(self.element) < 2:
            return
        last = self.element[-1]
        if isinstance(tag := last.tag, str):
            last.tag = "incomplete"  # hides it from XPath at no cost per sibling
            self._take_children(but=last)
            last.tag = tag
        else:  # a comment or a processing instruction
            self._take_children()
        del self.element[:-1]

    def take_parsed_ahead(self, columns: TextColumns) -> None:
        """The model's children end with the first element of these columns, and then a comment."""
        del self.element[-2]
        if self.element.find("*") is not None:
            self.take_complete_children()
        del self.element[:-1]
        self._add(columns)

    def finish(self) -> None:
        """Leave the element with all its children but the Items, Itemsets and rules."""
        self._take_children()
        del self.element[:]
        for child in list(self._other_children):
            move(child, self.element)
        for attributes in self._new_extensions:
            etree.SubElement(self.element, etree.QName(self.uri, "Extension"), attributes)

    def _take_children(self, but: etree._Element | None = None) -> None:
        columns = extract_columns(self.element, self.uri)
        self._add(columns)
        if columns.other_children > (0 if but is None else 1):
            bulk_tags = {etree.QName(self.uri, kind).text for kind in BULK}
            for child in list(self.element.iterchildren("*")):
                if child.tag not in bulk_tags and child is not but:
                    move(child, self._other_children)

    def _add(self, columns: TextColumns) -> None:
        self._note_misplaced(columns)
        for kind, texts in columns.tables.items():
            self.tables[kind].add(texts)
        for (kind, name), count in columns.unknown.items():
            self.tables[kind].unknown[name] += count
        self.itemset_sizes += columns.itemset_sizes
        self._new_extensions += columns.model_extensions
        self.stray_text = self.stray_text or columns.stray_text

    def _note_misplaced(self, columns: TextColumns) -> None:
        for position, kind in enumerate(BULK):
            rows_so_far = self.tables[kind].rows
            later_kind_has_begun = any(self.tables[later].rows for later in BULK[position + 1 :])
            if kind in columns.tables and later_kind_has_begun:
                self.misplaced.setdefault(kind, rows_so_far)
            elif kind in columns.misplaced:
                self.misplaced.setdefault(kind, rows_so_far + columns.misplaced[kind])
