import copy
import io

import pytest
import xmlschema
from lxml import etree

from pmml_assoc.pmml.schema import versions
from pmml_assoc.pmml.schema.check import is_valid
from pmml_assoc.pmml.schema.content_model import allows, allows_exponents, elements
from pmml_assoc.pmml.schema.own_xsd import compiled, schema_folder
from pmml_assoc.pmml.schema.versions import WITH_SCHEMA, namespace, version_of
from tests.pmml.documents import (
    EVERYTHING,
    ODD_VALUES,
    XS,
    bare,
    dressed,
    everything,
    official,
    official_errors,
    official_tree,
    vocabulary,
)


def test_namespaces():
    assert namespace("4.2.1") == namespace("4.2") == "http://www.dmg.org/PMML-4_2"
    assert version_of("https://www.dmg.org/PMML-4_4") == version_of(namespace("4.4.1")) == "4.4"
    assert version_of("http://www.dmg.org/PMML-9_9") is version_of("") is version_of(None) is None


@pytest.mark.parametrize(
    ("first", "fact"),
    [
        ("4.0", ["Output"]),
        ("4.1", ["ModelVerification"]),
        ("4.1", ["AssociationRule", "leverage"]),
        ("4.1", ["OutputField", "rankBasis", "affinity"]),
        ("4.2", ["OutputField", "feature", "consequent"]),
        ("4.3", ["Item", "category"]),
        ("4.3", ["Itemset", "support", "5e-04"]),
    ],
)
def test_a_feature_arrives_in_its_version(first, fact):
    having = tuple(version for version in versions.VERSIONS if allows(version, *fact))
    assert having == WITH_SCHEMA[WITH_SCHEMA.index(first) :]


def test_exponents():
    assert (allows_exponents("4.2.1"), allows_exponents("4.3")) == (False, True)


def test_the_files_as_they_stand_are_a_schema_of_the_latest_version():
    path = str(schema_folder() / "pmml.xsd")
    etree.XMLSchema(file=path).assertValid(etree.parse(EVERYTHING))
    xmlschema.XMLSchema(path).validate(EVERYTHING)


def test_the_sample_holds_every_element():
    checked = {name for name, element in elements("4.4.1").items() if not element.unchecked}
    assert checked <= {element.tag for element in bare(EVERYTHING.read_bytes()).iter()}


@pytest.mark.parametrize("version", WITH_SCHEMA)
def test_every_attribute_and_value_is_judged_as_officially(corpus, version):
    root = etree.fromstring(dressed(everything(version), version))
    theirs, ours = official(corpus, version), compiled(version)
    assert theirs.validate(root)
    for name, element in {etree.QName(element).localname: element for element in root.iter("{*}*")}.items():
        if not allows(version, name):
            continue
        alone = copy.deepcopy(element)  # officially any element can be the root, which is quicker
        for key, choices in vocabulary(corpus)[name].items() if name in vocabulary(corpus) else ():
            original = element.get(key)
            for value in [*(choices or ODD_VALUES), "word", None, original]:
                for node in element, alone:
                    node.attrib.pop(key, None) if value is None else node.set(key, value)
                verdict = theirs.validate(alone)
                assert ours.validate(root) == verdict, (name, key, value)
                if value is not None and not elements(version)[name].unchecked:
                    assert allows(version, name, key, value) == verdict, (name, key, value)


@pytest.mark.parametrize("version", WITH_SCHEMA)
def test_the_kinds_of_model_are_the_official_ones(corpus, version):
    schema = official_tree(corpus, version)
    kinds = schema.find(f"{XS}group[@name='MODEL-ELEMENT']")
    kinds = schema.find(f"{XS}element[@name='PMML']//{XS}choice") if kinds is None else kinds
    models = next(slot for slot in elements(version)["PMML"].slots if "AssociationModel" in slot.names)
    assert set(models.names) == {kind.get("ref") for kind in kinds.iter(XS + "element")}


@pytest.mark.parametrize("version", WITH_SCHEMA)
@pytest.mark.parametrize(
    ("path", "addition", "valid_in"),
    [
        ("AssociationModel/AssociationRule[last()]", '<Itemset id="late"/>', "3.0 3.1 3.2"),
        ("DataDictionary/DataField/Interval", '<Value value="0"/>', "4.1 4.2 4.2.1 4.3 4.4 4.4.1"),
        ("*/DerivedField/NormDiscrete", '<Interval closure="openOpen"/>', "3.0"),
    ],
)
def test_what_only_some_versions_can_hold(corpus, version, path, addition, valid_in):
    root = everything(version)
    root.find(path).addnext(etree.fromstring(addition))
    content = dressed(root, version)
    verdict = is_valid(lambda: io.BytesIO(content), version)
    assert verdict == (version in valid_in.split()) == (not official_errors(corpus, content, version))
