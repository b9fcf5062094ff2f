"""Documents to test with, in every version, and the official schemas that judge them."""

import copy
from functools import cache
from pathlib import Path

from lxml import etree

from pmml_assoc.pmml.schema.versions import WITH_SCHEMA, namespace
from pmml_assoc.pmml.writing.schema_repairs import repair

EVERYTHING = Path(__file__).with_name("everything.pmml")
XS = "{http://www.w3.org/2001/XMLSchema}"


def bare(content):
    """A tree without PMML's namespace."""
    root = etree.fromstring(content.lstrip())
    for element in root.iter(f"{{{etree.QName(root).namespace or ''}}}*"):
        element.tag = etree.QName(element).localname
    etree.cleanup_namespaces(root)
    return root


def dressed(root, version):
    """The bytes of a bare tree as a document of this version."""
    root.set("version", version)
    return etree.tostring(root).replace(b"<PMML", f'<PMML xmlns="{namespace(version)}"'.encode(), 1)


def everything(version):
    """A bare tree with all that this version can hold."""
    root = bare(EVERYTHING.read_bytes())
    repair(root, version)
    for extension in root.xpath("//Extension[@extender='pmml-assoc']"):
        extension.getparent().remove(extension)
    return root


def official_tree(corpus, version):
    return etree.parse(corpus / "xsd" / f"pmml-{version.replace('.', '-')}.xsd")


@cache
def official(corpus, version):
    tree = official_tree(corpus, version)
    if version == "3.0":
        # libxml2 refuses "an optional Array, then up to two more" as ambiguous. Up to three is the same.
        for first in tree.iterfind(f".//{XS}group[@ref='INT-ARRAY'][@minOccurs='0']"):
            if (rest := first.getnext()) is not None and rest.get("ref") == "NUM-ARRAY":
                rest.set("maxOccurs", str(int(rest.get("maxOccurs", 1)) + 1))
                first.getparent().remove(first)
    return etree.XMLSchema(tree)


def official_errors(corpus, content, version):
    schema = official(corpus, version)
    schema.validate(etree.fromstring(content))
    return [error.message for error in schema.error_log]


ODD_VALUES = ["", " ", "0", "1", "-1", "-0", "+2", " 3 ", "2.0", ".5", "5.", "5e-04", "1E3", "INF", "-INF"]
ODD_VALUES += ["NaN", "nan", "0,5", "1_0", "٣", "true", "TRUE", "word"]


@cache
def vocabulary(corpus):
    """For each element, the attributes that any official version gives it, with the values worth trying."""
    words = {}
    for version in WITH_SCHEMA:
        schema = official_tree(corpus, version).getroot()
        named = {
            node.get("name"): node for node in schema.iterchildren(XS + "simpleType", XS + "complexType")
        }
        for element in schema.iterchildren(XS + "element"):
            for attribute in named.get(element.get("type"), element).iter(XS + "attribute"):
                choices = named.get(attribute.get("type"), attribute).iter(XS + "enumeration")
                values = words.setdefault(element.get("name"), {}).setdefault(attribute.get("name"), {})
                values.update(dict.fromkeys(choice.get("value") for choice in choices))
    return words


def mutated(root, random, words):
    """A copy with one or two random changes."""
    root = copy.deepcopy(root)
    for _ in range(random.choice([1, 1, 1, 2])):
        # What a Constant holds in 3.0 is one of the listed differences.
        element = random.choice(root.xpath("//*[not(ancestor::Constant)]"))
        random.choice(_MUTATIONS)(element, random, words)
    return root


def _set_attribute(element, random, words):
    key, choices = random.choice([*words.get(element.tag, {}).items(), ("colour", {})])
    element.set(key, random.choice([*choices] if choices and random.random() < 0.8 else ODD_VALUES))


def _drop_attribute(element, random, words):
    if element.attrib:
        del element.attrib[random.choice(element.keys())]


def _drop_child(element, random, words):
    if len(element):
        del element[random.randrange(len(element))]


def _empty(element, random, words):
    del element[:]


def _move_child(element, random, words):
    if len(element) > 1:
        element.insert(random.randrange(len(element)), random.choice(element))


def _repeat_child(element, random, words):
    if len(element):
        child = random.choice(element)
        child.addnext(copy.deepcopy(child))


def _graft(element, random, words):
    """Insert an element of the latest version, most often one that suits this parent there."""
    donors = _donors()
    suited = [donor for donor in donors if donor.getparent().tag == element.tag]
    graft = copy.deepcopy(random.choice(suited if suited and random.random() < 0.6 else donors))
    if element.tag != "Constant":
        element.insert(random.randint(0, len(element)), graft)


def _extend(element, random, words):
    element.insert(random.randint(0, len(element)), etree.Element(random.choice(["Extension", "Note"])))


def _add_text(element, random, words):
    element.text = random.choice([" ", "words", "\N{NO-BREAK SPACE}"])


@cache
def _donors():
    return list(bare(EVERYTHING.read_bytes()).iterdescendants("*"))


_MUTATIONS = [_set_attribute] * 4 + [_drop_attribute, _drop_child, _graft] * 2
_MUTATIONS += [_empty, _move_child, _repeat_child, _extend, _add_text]


def contents(root):
    """Elements, attributes and text, with numbers by value and without the white space of layout."""

    def value(text):
        try:
            return repr(float(text) + 0)
        except ValueError:
            return text

    found = []
    for element in root.iter("*"):
        texts = "".join(element.xpath("text()"))
        keys = [key for key in sorted(element.attrib) if element is not root or key != "version"]
        depth = len(list(element.iterancestors()))
        attributes = [(key, value(element.get(key))) for key in keys]
        found.append((depth, element.tag, attributes, texts if texts.strip() else ""))
    return found
