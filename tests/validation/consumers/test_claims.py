"""Each thing that `validate --consumer` says of a program is true of it, and it says nothing of what works.

Every file here is one small edit away from a sound one. Every program gets every file.
"""

import codecs
import gzip

import pytest

from pmml_assoc import UsageError, validate
from pmml_assoc.finding_codes import consumers as catalogue
from pmml_assoc.findings import Code
from pmml_assoc.pmml.reading.document import read_document
from pmml_assoc.validation.consumers import check
from tests.peers import PeerError

RULE_1 = '<AssociationRule antecedent="1" consequent="2" support="0.5" confidence="0.9" lift="1.5"/>'
RULE_2 = '<AssociationRule antecedent="2" consequent="3" support="0.4" confidence="0.9" lift="1.2"/>'
OUTPUT = '<Output><OutputField name="out" dataType="string" feature="entityId"/></Output>'
FIELDS = """<DataField name="t" optype="categorical" dataType="string"/>
    <DataField name="item" optype="categorical" dataType="string"></DataField>"""
SCHEMA = '<MiningField name="t" usageType="group"/><MiningField name="item"/>'
MODEL = f"""<AssociationModel functionName="associationRules" numberOfTransactions="10" minimumSupport="0.1"
      minimumConfidence="0.1" numberOfItems="3" numberOfItemsets="4" numberOfRules="2">
    <MiningSchema>{SCHEMA}</MiningSchema>
    {OUTPUT}
    <Item id="1" value="a"/><Item id="2" value="b"/><Item id="3" value="c"/>
    <Itemset id="1"><ItemRef itemRef="1"/></Itemset><Itemset id="2"><ItemRef itemRef="2"/></Itemset>
    <Itemset id="3"><ItemRef itemRef="3"/></Itemset><Itemset id="4"/>
    {RULE_1}
    {RULE_2}
  </AssociationModel>"""
SOUND = f"""<?xml version="1.0" encoding="UTF-8"?>
<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4"><Header description="é"/>
  <DataDictionary>{FIELDS}</DataDictionary>
  {MODEL}
</PMML>"""
RECORDS = """<ModelVerification><VerificationFields>
    <VerificationField field="t"/><VerificationField field="item"/><VerificationField field="out"/>
    </VerificationFields><InlineTable><row><t>1</t><item>a</item><out>1</out></row></InlineTable>
    </ModelVerification></AssociationModel>"""
VALUES = ("></DataField>", '><Value value="a"/><Value value="b"/><Value value="c"/></DataField>')
NUMBER, TEXT = 'optype="continuous" dataType="double">', 'optype="categorical" dataType="string">'
BOTH_FIRE = ('antecedent="2"', 'antecedent="1"')


def case(*edits, codes="", record=None, out="1", encode=str.encode):
    """A file, the codes that it earns, and the output that is right for a record."""
    text = SOUND
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return encode(text), set(codes.split()), record or {"item": ["a"]}, out


def table(*types):
    pairs = zip("abc", types, strict=True)
    fields = "".join(
        f'<DataField name="{name}" optype="categorical" dataType="{kind}"/>' for name, kind in pairs
    )
    return (FIELDS, fields), (SCHEMA, "".join(f'<MiningField name="{name}"/>' for name in "abc"))


def feature(attributes):
    return 'feature="entityId"', attributes


def derived(expression, *edits, x, item='value="d=lo"', field=NUMBER, mining="", kind="string", **claims):
    """A table model whose first rule needs an item of the field `d`, which is derived from `x`."""
    optype = "categorical" if kind == "string" else "continuous"
    local = f'<DerivedField name="d" optype="{optype}" dataType="{kind}">{expression}</DerivedField>'
    return case(
        (FIELDS, f'<DataField name="x" {field}</DataField><DataField name="y" {TEXT}</DataField>'),
        (SCHEMA, f'<MiningField name="x" {mining}/><MiningField name="y"/>'),
        (OUTPUT, f"{OUTPUT}<LocalTransformations>{local}</LocalTransformations>"),
        ('id="1" value="a"', f'id="1" {item}'),
        ('value="b"', 'value="y=b"'),
        ('value="c"', 'value="y=c"'),
        *edits,
        record={"x": x, "y": "z"},
        **claims,
    )


def bins(*intervals, attributes='dataType="string"'):
    parts = (
        f'<DiscretizeBin binValue="{name}"><Interval {ends}/></DiscretizeBin>' for name, ends in intervals
    )
    return f'<Discretize field="x" {attributes}>{"".join(parts)}</Discretize>'


def mapping(*results):
    rows = "".join(f"<row><k>a</k><v>{result}</v></row>" for result in results)
    pair = '<FieldColumnPair field="x" column="k"/>'
    return (
        f'<MapValues outputColumn="v" dataType="string">{pair}<InlineTable>{rows}</InlineTable></MapValues>'
    )


def if_below(limit):
    test = f'<Apply function="lessThan"><FieldRef field="x"/>{limit}</Apply>'
    return f'<Apply function="if">{test}<Constant>lo</Constant><Constant>hi</Constant></Apply>'


BELOW, ABOVE = 'closure="openOpen" rightMargin="0.7"', 'closure="closedOpen" leftMargin="0.7"'
TWO_BINS = bins(("lo", BELOW), ("hi", ABOVE))
THREE = '<Constant dataType="double">3</Constant>'
INDICATOR = '<NormDiscrete field="x" value="a"/>'
SIZES = 'optype="ordinal" dataType="string"><Value value="s"/><Value value="m"/><Value value="l"/>'

CASES = {
    "bins": derived(TWO_BINS, x="0"),
    "bins, item with a field": derived(
        TWO_BINS,
        x="0",
        item='value="d=lo" field="d" category="lo"',
        codes="pmml4s-item arules-uneven-attributes",
    ),
    "bins, item by its category": derived(
        TWO_BINS, x="0", item='value="lo" field="d" category="lo"', codes="arules-uneven-attributes"
    ),
    "bins overlap": derived(
        bins(("hi", 'closure="openOpen" rightMargin="5"'), ("lo", ABOVE)), x="2", codes="pmml4s-value"
    ),
    "bins with a default": derived(
        bins(("hi", ABOVE), attributes='defaultValue="lo"'), x="0", codes="pmml4s-value"
    ),
    "bins with a needless default": derived(
        bins(("lo", BELOW), ("hi", ABOVE), attributes='defaultValue="hi"'), x="0"
    ),
    "bins with no type": derived(
        bins(("hi", ABOVE), attributes='mapMissingTo="lo"'), x=None, codes="pmml4s-value"
    ),
    "bins of floats": derived(
        TWO_BINS, x="0.7", field=NUMBER.replace("double", "float"), codes="pmml4s-value"
    ),
    "bins of a supplementary field": derived(
        TWO_BINS, x="0", mining='usageType="supplementary"', codes="pmml4s-value"
    ),
    "mapping": derived(mapping("lo"), x="a", field=TEXT),
    "repeated key": derived(mapping("lo", "lo"), x="a", field=TEXT, codes="jpmml-value"),
    "replacement as is": derived(
        mapping("lo"),
        x="new",
        field=f'{TEXT}<Value value="a"/>',
        mining='invalidValueTreatment="asIs" invalidValueReplacement="a"',
        codes="pmml4s-value",
    ),
    "indicator": derived(INDICATOR, x="a", field=TEXT, kind="double", item='value="d=1"'),
    "indicator 1.0": derived(
        INDICATOR, x="a", field=TEXT, kind="double", item='value="d=1.0"', codes="pmml4s-item"
    ),
    "if": derived(if_below(THREE), x=None, mining='missingValueReplacement="0"'),
    "if missing": derived(
        if_below(THREE), x=None, item='value="d=hi"', out=None, codes="jpmml-value pmml4s-value"
    ),
    "if categorical": derived(
        if_below(THREE),
        x="0",
        field=NUMBER.replace("continuous", "categorical"),
        mining='missingValueReplacement="0"',
        codes="jpmml-value",
    ),
    "if ordinal": derived(
        if_below("<Constant>l</Constant>"),
        x="m",
        field=SIZES,
        mining='missingValueReplacement="s"',
        codes="pmml4s-value",
    ),
    "untyped constants": derived(
        '<Apply function="/"><Constant>1</Constant><Constant>2</Constant></Apply>',
        x="0",
        kind="double",
        item='value="d=0"',
        codes="pmml4s-value",
    ),
    "sound": case(),
    "https": case(("http:", "https:"), codes="jpmml-document"),
    "no namespace": case((' xmlns="http://www.dmg.org/PMML-4_4"', ""), codes="jpmml-document"),
    "doctype": case(("<PMML", "<!DOCTYPE PMML><PMML"), codes="jpmml-document"),
    "leading space": case(("<?xml", "\n<?xml"), codes="jpmml-document pmml4s-document arules-document"),
    "gzip": case(encode=lambda text: gzip.compress(text.encode()), codes="jpmml-document pmml4s-document"),
    "bom": case(encode=lambda text: codecs.BOM_UTF8 + text.encode(), codes="pmml4s-document"),
    "latin-1": case(
        ("UTF-8", "ISO-8859-1"), encode=lambda text: text.encode("latin-1"), codes="pmml4s-document"
    ),
    "latin-1 in name only": case(("UTF-8", "ISO-8859-1"), ("é", "e")),
    "no header": case(('<Header description="é"/>', ""), codes="pmml4s-document"),
    "no count": case((' numberOfTransactions="10"', ""), codes="pmml4s-document"),
    "no function": case((' functionName="associationRules"', ""), codes="jpmml-document pmml4s-document"),
    "not scorable": case(("functionName", 'isScorable="false" functionName'), codes="jpmml-not-scorable"),
    "two models": case((MODEL, MODEL * 2), codes="arules-model"),
    "no output": case((OUTPUT, ""), codes="jpmml-no-output pmml4s-no-output"),
    "no schema": case((f"<MiningSchema>{SCHEMA}</MiningSchema>", ""), codes="jpmml-fields pmml4s-fields"),
    "predicted item": case(
        ('<MiningField name="item"', '<MiningField name="item" usageType="predicted"'),
        codes="jpmml-fields pmml4s-fields",
    ),
    "two active fields": case(
        (FIELDS, FIELDS + '<DataField name="shop" optype="categorical" dataType="string"/>'),
        (SCHEMA, SCHEMA + '<MiningField name="shop"/>'),
        codes="jpmml-fields",
    ),
    "no group": case((' usageType="group"', ""), codes="jpmml-item pmml4s-item"),
    "new product": case(VALUES, record={"item": ["a", "z"]}, codes="jpmml-new-item pmml4s-new-item"),
    "new product as is": case(
        VALUES,
        ('<MiningField name="item"', '<MiningField name="item" invalidValueTreatment="asIs"'),
        record={"item": ["a", "z"]},
    ),
    "ranked": case(BOTH_FIRE, feature('feature="entityId" rankBasis="lift"'), codes="pmml4s-ranking"),
    "ranked up": case(
        BOTH_FIRE,
        feature('feature="entityId" rankBasis="lift" rankOrder="ascending"'),
        out="2",
        codes="pmml4s-ranking",
    ),
    "tied": case(BOTH_FIRE),
    "lift on some": case(
        BOTH_FIRE,
        (' lift="1.2"', ""),
        feature('feature="entityId" rankBasis="lift"'),
        codes="jpmml-missing-measure pmml4s-missing-measure arules-uneven-attributes",
    ),
    "rule value": case(feature('feature="ruleValue" ruleFeature="ruleId"'), codes="pmml4s-feature"),
    "affinity": case(
        ("lift", "affinity"),
        ('"1.', '"0.'),
        ('n="0.0"', 'n="1.0"'),
        ('"string" feature="entityId"', '"double" feature="affinity"'),
        out=0.5,
        codes="jpmml-feature",
    ),
    "default feature": case(feature(""), out="b", codes="jpmml-feature"),
    "multi-valued": case(
        BOTH_FIRE,
        feature('feature="ruleId" rank="2" isMultiValued="1"'),
        out=["1", "2"],
        codes="pmml4s-multi-valued",
    ),
    "multi-valued true": case(
        BOTH_FIRE,
        feature('feature="ruleId" rank="2" isMultiValued="true"'),
        out=["1", "2"],
        codes="jpmml-multi-valued pmml4s-multi-valued",
    ),
    "empty antecedent": case(('antecedent="1"', 'antecedent="4"')),
    "empty antecedent spelt": case(
        ('antecedent="1"', 'antecedent="4"'),
        feature('feature="rule"'),
        out="{}->{b}",
        codes="pmml4s-empty-side",
    ),
    "one id verified": case(("</AssociationModel>", RECORDS), codes="jpmml-verification"),
    "equals sign": case(('value="c"', 'value="size=L"'), codes="pmml4s-item"),
    "field and category": case(
        *[(f'value="{name}"', f'value="{name}" field="item" category="{name}"') for name in "abc"],
        codes="pmml4s-item",
    ),
    "booleans": case(*table(*["boolean"] * 3), record={"a": True, "b": False}),
    "booleans with fields": case(
        *table(*["boolean"] * 3),
        *[(f'value="{name}"', f'value="{name}" field="{name}"') for name in "abc"],
        record={"a": True},
        codes="jpmml-item pmml4s-item",
    ),
    "T and F": case(*table(*["string"] * 3), record={"a": "T", "b": "F"}, codes="pmml4s-item"),
    "0 and 1": case(*table(*["integer"] * 3), record={"a": "1", "b": "0"}, codes="pmml4s-item"),
    "booleans and categories": case(
        *table("boolean", "boolean", "string"),
        ('value="c"', 'value="c=x"'),
        record={"a": True},
        codes="pmml4s-item",
    ),
    "one value twice": case(
        *table(*["string"] * 3),
        *[(f'value="{name}"', f'value="x" field="{name}" category="x"') for name in "abc"],
        record={"a": "x"},
        codes="arules-item",
    ),
    "attribute order": case(
        ('antecedent="2" consequent="3"', 'consequent="3" antecedent="2"'), codes="arules-attribute-order"
    ),
    "item attribute order": case(('id="2" value="b"', 'value="b" id="2"'), codes="arules-attribute-order"),
    "one display name": case(('value="c"', 'value="c" mappedValue="C"'), codes="arules-uneven-attributes"),
    "one itemset support": case(('<Itemset id="1"', '<Itemset id="1" support="0.6"')),
    "one rule": case((RULE_2, ""), codes="arules-one-rule"),
    "extension": case(
        ('<Itemset id="2">', '<Itemset id="2"><Extension name="x"/>'), codes="arules-itemset-content"
    ),
    "comment": case(('<Itemset id="2">', '<Itemset id="2"><!-- b -->'), codes="arules-itemset-content"),
    "extension in a rule": case(('"1.2"/>', '"1.2"><Extension name="x"/></AssociationRule>')),
    "text ids": case(
        ('antecedent="1"', 'id="r1" antecedent="1"'),
        ('antecedent="2"', 'id="r2" antecedent="2"'),
        out="r1",
        codes="arules-rule-id",
    ),
}


def claimed(name, consumer):
    return {code for code in CASES[name][1] if code.startswith(consumer)}


@pytest.mark.parametrize("name", CASES)
def test_validate_makes_exactly_these_claims(name):
    document = read_document(CASES[name][0])
    for consumer in check.CONSUMERS:
        report = check.consumer_findings(document, consumer)
        assert report.codes == claimed(name, consumer)
        assert all(finding.line and finding.hint for finding in report)


def test_every_code_has_a_case():
    declared = {code.name for code in vars(catalogue).values() if isinstance(code, Code)}
    codes = {name for name in declared if name.partition("-")[0] in check.CONSUMERS}
    assert codes == {code for _, earned, _, _ in CASES.values() for code in earned}


def test_validate_asks_only_when_told():
    assert "jpmml-no-output" in validate(CASES["no output"][0], consumer="jpmml").codes
    assert "jpmml-no-output" not in validate(CASES["no output"][0]).codes
    with pytest.raises(UsageError):
        validate(SOUND.encode(), consumer="excel")


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("consumer", ["jpmml", "pmml4s"])
def test_a_scorer_goes_wrong_exactly_where_claimed(request, consumer, name):
    peer, (written, _, record, out) = request.getfixturevalue(consumer), CASES[name]
    try:
        loaded = peer.load(written)
        right = peer.evaluate(loaded, record) == {"out": out}
        if consumer == "jpmml":
            peer.verify(loaded)
    except PeerError:
        right = False
    assert right == (not claimed(name, consumer))


def test_arules_goes_wrong_exactly_where_claimed(arules, tmp_path):
    paths = [tmp_path / f"{number}.pmml" for number in range(len(CASES))]
    for path, (written, *_) in zip(paths, CASES.values(), strict=True):
        path.write_bytes(written)
    wrong = set()
    for name, path, rows in zip(CASES, paths, arules.read_all(paths), strict=True):
        rules = [rule for model in read_document(path).models for rule in model.rules]
        expected = [[{item.value for item in side} for side in (r.antecedent, r.consequent)] for r in rules]
        failed = isinstance(rows, PeerError) or any(None in row.values() for row in rows)
        if failed or [[row["antecedent"], row["consequent"]] for row in rows] != expected:
            wrong.add(name)
    assert wrong == {name for name in CASES if claimed(name, "arules")}
