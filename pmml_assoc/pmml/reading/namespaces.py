"""Taking elements out of their tree, and out of PMML's namespace."""

from __future__ import annotations

from copy import deepcopy

from lxml import etree


def move(element: etree._Element, new_parent: etree._Element) -> etree._Element:
    """Append an element to another, in time that is linear in its size. Returns the element as appended.

    lxml takes quadratic time to move or remove a subtree whose namespace is declared above it. A copy
    declares its namespaces itself, and an element that has been emptied is quick to remove.
    """
    if len(element) == 0:
        new_parent.append(element)
        return element
    copy = deepcopy(element)
    element.clear()
    parent = element.getparent()
    if parent is not None:
        parent.remove(element)
    new_parent.append(copy)
    return copy


def strip_namespace(root: etree._Element, uri: str | None) -> None:
    """Take PMML's namespace off a tree, so that it can be put into a document of any version."""
    if uri:
        must_keep = _under_another_default_namespace(root, uri)
        for unqualified in root.iter("{}*"):
            unqualified.set("xmlns", "")  # or it would pass for PMML once the namespace is put back
        for element in root.iter(f"{{{uri}}}*"):
            if element not in must_keep:
                element.tag = str(element.tag).rpartition("}")[2]
    # Declarations on the root stay even if no name uses them, since text may.
    prefixes = [prefix for prefix, declared in root.nsmap.items() if prefix and declared != uri]
    etree.cleanup_namespaces(root, keep_ns_prefixes=prefixes)


def _under_another_default_namespace(root: etree._Element, uri: str) -> set[etree._Element]:
    """The PMML elements that would fall into a foreign default namespace if they lost their own."""
    found: set[etree._Element] = set()
    for foreign in root.xpath("descendant::*[namespace-uri() != $uri]", uri=uri):
        if foreign.nsmap.get(None, uri) != uri:
            for child in foreign.iterchildren(f"{{{uri}}}*"):
                found.update(child.iter(f"{{{uri}}}*"))
    return found
