from random import Random

import pytest
from lxml import etree

from pmml_assoc.pmml.schema.versions import WITH_SCHEMA, WRITABLE
from pmml_assoc.pmml.writing.schema_repairs import repair
from tests.pmml.documents import (
    EVERYTHING,
    bare,
    contents,
    dressed,
    everything,
    mutated,
    official_errors,
    vocabulary,
)


def mended(xml, version="4.4"):
    """What becomes of part of a document, and the codes of the changes."""
    root = etree.fromstring(f'<PMML version="{version}"><Header copyright=""/>{xml}</PMML>')
    codes = [finding.code for finding in repair(root, version)]
    text = "".join(etree.tostring(child, encoding="unicode") for child in root[1:])
    return text.replace(' extender="pmml-assoc"', ""), codes


@pytest.mark.parametrize("version", WITH_SCHEMA)
def test_a_valid_document_is_left_alone(version):
    root = everything(version)
    before = etree.tostring(root)
    assert repair(root, version) == []
    assert etree.tostring(root) == before


@pytest.mark.parametrize("version", WRITABLE)
def test_an_older_version_keeps_the_rest_in_extensions(corpus, version):
    root = bare(EVERYTHING.read_bytes())
    tags = sorted(element.tag for element in root.iter("*") if element.tag != "Extension")
    changes = repair(root, version)
    assert not official_errors(corpus, dressed(root, version), version)
    assert sorted(element.tag for element in root.iter("*") if element.tag != "Extension") == tags
    assert bool(changes) == (not version.startswith("4.4"))


@pytest.mark.parametrize("version", WRITABLE)
def test_mutations_are_mended_once_and_for_all(corpus, version):
    random, original, refused = Random(version), everything(version), 0
    for _ in range(60):
        root = mutated(original, random, vocabulary(corpus))
        before = dressed(root, version)
        changes = repair(root, version)
        assert changes or contents(bare(dressed(root, version))) == contents(bare(before))
        if not official_errors(corpus, before, version):
            assert {change.code for change in changes} <= {"count-corrected"}
        assert repair(root, version) == []
        refused += bool(official_errors(corpus, dressed(root, version), version))
    assert refused < 6  # such as a model with no numberOfTransactions


def test_a_missing_header_is_added():
    root = etree.fromstring('<PMML version="4.0"><DataDictionary/></PMML>')
    assert [finding.code for finding in repair(root, "4.0")] == ["element-added", "attribute-added"]
    assert etree.tostring(root[0]) == b'<Header copyright=""/>'


def test_children_are_sorted_with_their_comments():
    assert mended("<TreeModel/><!--fields--><DataDictionary/><Extension/>") == (
        "<!--fields--><DataDictionary/><TreeModel/><Extension/>",
        ["order-corrected", "unchecked-model"],
    )


FIELD = 'name="f" optype="categorical" dataType="string"'


@pytest.mark.parametrize(
    ("version", "given", "expected", "codes"),
    [
        ("4.4", '<DataField name="f"/>', f"<DataField {FIELD}/>", ["attribute-added"] * 2),
        (
            "4.4",
            '<DataField name="f" optype="continuous"/>',
            '<DataField name="f" optype="continuous" dataType="double"/>',
            ["attribute-added"],
        ),
        ("4.4", f"<DataField {FIELD.replace('cat', 'Cat')}/>", f"<DataField {FIELD}/>", ["value-respelt"]),
        (
            "3.2",
            f"<DataField {FIELD.replace('string', 'boolean')}/>",
            f"<DataField {FIELD}/>",
            ["not-in-version"],
        ),
        (
            "4.4",
            f'<DataField {FIELD} x-unit="kg"><Value value="a"/></DataField>',
            f'<DataField {FIELD}><Extension name="x-unit" value="kg"/><Value value="a"/></DataField>',
            ["moved-to-extension"],
        ),
        (
            "4.4",
            f'<DataField {FIELD}><Value value="a"/><Unit a="1">kg</Unit></DataField>',
            f'<DataField {FIELD}><Extension name="Unit"><Unit a="1">kg</Unit></Extension><Value value="a"/>'
            "</DataField>",
            ["moved-to-extension"],
        ),
        (
            "4.4",
            f"<DataField {FIELD}>kg</DataField>",
            f'<DataField {FIELD}><Extension name="text()">kg</Extension></DataField>',
            ["moved-to-extension"],
        ),
    ],
)
def test_fields(version, given, expected, codes):
    wrap = "<DataDictionary>{}</DataDictionary>".format
    assert mended(wrap(given), version) == (wrap(expected), codes)


def test_the_number_of_fields_is_counted():
    wrap = f'<DataDictionary numberOfFields="{{}}"><DataField {FIELD}/></DataDictionary>'.format
    assert mended(wrap(3)) == (wrap(1), ["count-corrected"])


@pytest.mark.parametrize("digits", ["9" * 5000, "9" * 5000 + ".0"], ids=["whole", "decimal"])
def test_a_count_too_long_for_int(digits):
    wrap = f'<DataDictionary numberOfFields="{{}}"><DataField {FIELD}/></DataDictionary>'.format
    assert mended(wrap(digits))[0] == wrap(1)


def in_model(xml):
    return f'<AssociationModel functionName="associationRules">{xml}</AssociationModel>'


@pytest.mark.parametrize(
    ("version", "given", "expected"),
    [
        ("4.1", 'feature="lift"', 'feature="ruleValue" ruleFeature="lift"'),
        ("4.2", 'feature="lift"', 'feature="lift"'),
        ("4.3", 'feature="lift"', 'feature="lift" dataType="double"'),
        ("4.3", 'feature="ruleValue"', 'feature="ruleValue" dataType="string"'),
        ("4.2", 'rank="2.0"', 'rank="2"'),
    ],
)
def test_outputs(version, given, expected):
    wrap = in_model('<Output><OutputField name="o" {}/></Output>').format
    assert mended(wrap(given), version)[0] == wrap(expected)


def test_an_output_is_never_left_to_rank_by_something_else():
    plain, by_leverage = '<OutputField name="a"/>', '<OutputField name="b" rankBasis="leverage"/>'
    assert mended(in_model(f"<Output>{plain}{by_leverage}</Output>"), "4.0") == (
        in_model(f'<Output><Extension name="OutputField">{by_leverage}</Extension>{plain}</Output>'),
        ["not-in-version"],
    )


def test_exponents_are_written_out_before_4_3():
    wrap = in_model('<MiningSchema><MiningField name="f" importance="{}"/></MiningSchema>').format
    assert mended(wrap("2.5E-7"), "4.2") == (wrap("0.00000025"), ["value-respelt"])
    assert mended(wrap("2.5E-7"), "4.3") == (wrap("2.5E-7"), [])


@pytest.mark.parametrize(
    ("expression", "types", "written"),
    [
        ('<Discretize field="f"/>', "categorical string", None),
        ('<NormDiscrete field="f" value="a"/>', "continuous double", None),
        ('<FieldRef field="n"/>', "ordinal integer", None),
        ('<Constant><Value value="a"/></Constant>', "categorical string", "<Constant>a</Constant>"),
    ],
)
def test_derived_fields_of_version_2_get_their_types(expression, types, written):
    fields = '<DataDictionary><DataField name="n" optype="ordinal" dataType="integer"/></DataDictionary>'
    wrap = "<TransformationDictionary><DerivedField{}>{}</DerivedField></TransformationDictionary>".format
    attributes = ' optype="{}" dataType="{}"'.format(*types.split())
    assert mended(fields + wrap("", expression))[0] == fields + wrap(attributes, written or expression)


@pytest.mark.parametrize(("text", "kind"), [("1 -2", "int"), ("1 2.5", "real"), ('1 "b"', "string")])
def test_arrays_of_version_2_get_their_type(text, kind):
    array = f"<DiscrStats><Array{{}}>{text}</Array></DiscrStats>"
    wrap = in_model(f"<ModelStats><UnivariateStats>{array}</UnivariateStats></ModelStats>").format
    assert mended(wrap(""))[0] == wrap(f' type="{kind}"')


def test_other_models_are_left_alone():
    tree = '<TreeModel odd="1"><Node>text</Node></TreeModel>'
    assert mended(tree) == (tree, ["unchecked-model"])
