import gzip
import io
import json
from dataclasses import replace

import pytest

from pmml_assoc import AssociationModel, AssociationRule, PmmlAssocError, read, validate, verify
from tests.support import FIXTURES
from tests.validation.printing import BASKETS, SOUND, edited, line_of, printed, problems, true_numbers

ITEM_FIELD = '<DataField name="item" optype="categorical" dataType="string"'
RULE = '<AssociationRule antecedent="_a" consequent="_b"'
SMALL = printed(
    {"numberOfTransactions": 10},
    {"a": None, "b": None, "c": None, "bc": None, "": None},
    {("a", "b"): {"support": 0.2, "confidence": 0.5}, ("a", "c"): {"support": 0.2, "confidence": 0.5}},
)


def output(attributes):
    return "</MiningSchema>", f'</MiningSchema><Output><OutputField dataType="string" {attributes}/></Output>'


def table(*more):
    """Items a and b are the categories of one field, and c is a true/false field."""
    return (
        *('name="basket"', 'name="c"', 'name="basket" usageType="group"', 'name="c"'),
        *('value="a"', 'value="item=a"', 'value="b"', 'value="b" field="item" category="b"'),
        *more,
    )


FAULTS = [
    ("dangling-reference", 'consequent="_z"', ('consequent="_b"', 'consequent="_z"')),
    ("dangling-reference", 'itemRef="z"', ('itemRef="a"', 'itemRef="z"')),
    ("missing-reference", RULE[:-16], (' consequent="_b"', "")),
    ("missing-reference", '<Item id="b"', (' value="b"', "")),
    ("duplicate-id", '<Itemset id="_a" ></', ('id="_"', 'id="_a"')),
    ("duplicate-rule-id", 'consequent="_c"', ('consequent="_b"', 'consequent="_b" id="2"')),
    ("duplicate-itemset", 'id="_"', ('id="_" >', 'id="_"><ItemRef itemRef="a"/>')),
    ("duplicate-rule", "consequent='_b'", ('consequent="_c"', "consequent='_b'")),
    ("repeated-item", 'id="_a"', ('<ItemRef itemRef="a"/>', '<ItemRef itemRef="a"/>' * 2)),
    ("overlapping-sides", 'antecedent="_bc"', ('antecedent="_a"', 'antecedent="_bc"', '"0.5"', '"1"')),
    (
        "empty-consequent",
        'consequent="_"',
        ('"_b" support="0.2" confidence="0.5"', '"_" support="0.4" confidence="1"'),
    ),
    (
        "over-length-limit",
        '"_bc" s',
        ('consequent="_b"', 'consequent="_bc"', " minimumS", ' lengthLimit="2" minimumS'),
    ),
    ("wrong-count", "<AssociationModel", ('numberOfRules="2"', 'numberOfRules="3"')),
    ("wrong-count", "<AssociationModel", ('numberOfItems="3"', 'numberOfItems="2"')),
    ("wrong-count", 'id="_a"', ('id="_a"', 'id="_a" numberOfItems="2"')),
    ("wrong-count", "<DataDictionary", ('numberOfFields="2"', 'numberOfFields="20"')),
    ("missing-attribute", RULE, (' support="0.2"', "")),
    ("bad-number", "<AssociationModel", ('Transactions="10"', 'Transactions="many"')),
    ("wrong-namespace", "<PMML", ("4_4", "4_3")),
    ("wrong-namespace", "<PMML", ("http:", "https:")),
    ("unknown-version", "<PMML", ('version="4.4"', 'version="5"')),
    ("wrong-function", "<AssociationModel", ("associationRules", "regression")),
    ("unknown-field", 'name="itme"', ('<MiningField name="item"', '<MiningField name="itme"')),
    ("unknown-field", 'value="a"', ('value="a"', 'value="a" field="aisle"')),
    ("unknown-field", "<Output>", output('name="best" targetField="aisle"')),
    ("duplicate-field", "<Output>", output('name="item"')),
    ("duplicate-field", '"item"/><', ('<MiningField name="item"/>', '<MiningField name="item"/>' * 2)),
    ("out-of-range", "<Output>", output('name="best" rank="0"')),
    ("output-lacks-measure", "<AssociationModel", output('name="best" rankBasis="lift"')),
    ("unclear-input", "<AssociationModel", (' usageType="group"', "")),
    ("unclear-input", "<AssociationModel", ('<MiningField name="item"/>', "")),
    (
        "unmatchable-item",
        'id="c"',
        (ITEM_FIELD + "/>", ITEM_FIELD + '><Value value="a"/><Value value="b"/></DataField>'),
    ),
    ("unmatchable-item", 'id="a"', table("item=a", "itme=a")),
    ("unmatchable-item", 'id="c"', table('<MiningField name="c"/>', "")),
    ("unmatchable-item", 'id="b"', table(ITEM_FIELD + "/>", ITEM_FIELD + '><Value value="a"/></DataField>')),
    ("double-escaped", 'id="a"', ('value="a"', 'value="M&amp;amp;M"')),
]


@pytest.mark.parametrize(("code", "where", "edits"), FAULTS, ids=[fault[0] for fault in FAULTS])
def test_a_fault_is_said_once_on_its_line_with_a_remedy(code, where, edits):
    document = edited(*edits, document=SMALL)
    (finding,) = validate(document).only("error", "warning")
    assert (finding.code, finding.line) == (code, line_of(where, document))
    assert finding.hint


@pytest.mark.parametrize(
    "edits",
    [
        (),
        table(),
        ('numberOfItems="3"', 'numberOfItems="300"'),
        ('value="a"', 'value="M&amp;M"'),
        output('name="all" feature="ruleId" rank="0" isMultiValued="1"'),
    ],
)
def test_what_is_allowed_passes_strictly(edits):
    report = validate(edited(*edits, document=SMALL), strict=True)
    assert report.ok, report


def test_an_item_defined_twice_is_an_error():
    document = edited('<Item id="b"', '<Item id="z" value="a"/><Item id="b"', 'Items="4"', 'Items="5"')
    assert problems(validate(document)) == {"duplicate-item"}


def test_strict_fails_on_warnings():
    document = edited('value="a"', 'value="M&amp;amp;M"')
    assert validate(document).ok and not validate(document, strict=True).ok


def test_every_problem_comes_in_one_run():
    document = edited(
        *("<Header/>", "", "4_4", "4_3", RULE, RULE.replace("_b", "_z"), 'Rules="65"', 'Rules="1"'),
        *('affinity="0.5625"/>', 'affinity="0.5625" />', 'affinity="0.5625"/>', 'affinity="0.9"/>'),
    )
    expected = {
        "missing-element",
        "wrong-namespace",
        "dangling-reference",
        "wrong-count",
        "inconsistent-affinity",
    }
    assert problems(validate(document)) == expected


def test_broken_references_raise_no_alarm_about_the_numbers():
    document = SOUND.replace(b'consequent="_a"', b'consequent="_z"').replace(b' consequent="_b"', b"")
    assert problems(validate(document.replace(b'itemRef="c"', b'itemRef="y"'))) == {
        "dangling-reference",
        "missing-reference",
    }


def test_a_pass_says_what_was_checked():
    (note,) = validate(SOUND)
    assert "65 rules, 16 itemsets, 4 items" in note.message and "PMML 4.4 schema" in note.message


def test_takes_a_path_bytes_a_file_or_a_model(tmp_path):
    document = edited('affinity="0.5625"', 'affinity="0.9"')
    (path := tmp_path / "model.pmml.gz").write_bytes(gzip.compress(document))
    for source in (path, str(path), document, io.BytesIO(document), read(document)):
        (finding,) = validate(source).only("error")
        assert (finding.code, finding.line) == ("inconsistent-affinity", line_of(RULE))


def test_a_model_is_judged_as_it_would_be_written():
    model = AssociationModel([AssociationRule(["milk"], ["bread"], 0.5, 1.0)], number_of_transactions=4)
    assert validate(model, strict=True).ok
    assert problems(validate(replace(model, number_of_transactions=None))) == {"missing-number"}
    assert problems(validate(replace(model, number_of_transactions=5))) == {"fractional-count"}
    assert "bell" in str(validate(replace(model, items=["bell\a"])).only("error"))


def test_a_file_with_no_schema_still_needs_its_numbers():
    old = edited(' xmlns="http://www.dmg.org/PMML-4_4" version="4.4"', ' version="2.0"', document=SMALL)
    assert validate(old, strict=True).ok
    assert problems(validate(edited(' support="0.2"', "", document=old))) == {"missing-number"}
    two_faults = edited(' support="0.2"', "", 'Transactions="10"', 'Transactions="x"', document=old)
    assert [finding.code for finding in validate(two_faults).only("error")] == [
        "bad-number",
        "missing-number",
    ]


def test_all_models_are_checked_unless_one_is_named():
    start, end = SOUND.index(b"<AssociationModel"), SOUND.index(b"</PMML>")
    second = edited(" ", ' modelName="bad" ', '"0.5625"', '"0.9"', document=SOUND[start:end])
    document = SOUND[:end] + second + b'<TreeModel modelName="oak"/>' + SOUND[end:]
    (finding,) = validate(document).only("error")
    assert finding.line == line_of('affinity="0.9"', document)
    assert "oak" in str(validate(document).only("unchecked-model"))
    assert validate(document, name="#1").ok and not validate(document, name="bad").ok
    with pytest.raises(PmmlAssocError, match="no association model named 'worse'"):
        validate(document, name="worse")


def test_lines_are_right_past_65535():
    gap = "\n" * 70_000
    edits = ("<MiningSchema>", gap + "<MiningSchema>", 'name="item"/>', 'name="itme"/>', '"0.5625"', '"0.9"')
    document = edited(
        *edits, '<Item id="c"', '<Item colour="red"\nid="c"', '<Item id="d"', gap + '<Item id="d"'
    )
    assert {finding.code: finding.line for finding in validate(document).only("error")} == {
        "unknown-field": line_of("itme", document),
        "unknown-attribute": line_of("colour", document),
        "inconsistent-affinity": line_of(RULE, document),
    }
    assert validate(document[:-30]).findings[0].line > 140_000


def test_the_command_groups_repeats_in_text_and_lists_them_in_json(run):
    attributes, supports, rules = true_numbers()
    document = printed(attributes, supports, {sides: rule | {"lift": 9.5} for sides, rule in rules.items()})
    text, data = (run("validate", "-", "--format", form, input=document) for form in ("text", "json"))
    assert (text.exit_code, data.exit_code) == (1, 1)
    assert text.stdout.count("error[inconsistent-lift]") == 5 and "65 in all" in text.stdout
    assert (
        sum(finding["code"] == "inconsistent-lift" for finding in json.loads(data.stdout)["findings"]) == 65
    )


def test_one_unreadable_file_does_not_hide_the_others(run, tmp_path):
    (empty := tmp_path / "empty.pmml").touch()
    result = run("validate", tmp_path / "absent.pmml", empty, FIXTURES / "shop.pmml")
    assert result.exit_code == 2
    assert all(code in result.stdout for code in ("[unusable-input]", "[empty-file]", "[checked]"))
    assert run("validate", empty, FIXTURES / "shop.pmml").exit_code == 1
    assert run("validate", FIXTURES / "shop.pmml", "--strict").exit_code == 0
    assert run("validate", tmp_path / "absent.pmml").exit_code == 2


def test_verify_warns_when_validate_would_fail():
    data = [list(basket) for basket in BASKETS]
    assert verify(SOUND, data, strict=True).ok
    for document in (
        edited("<Header/>", ""),
        edited("4_4", "4_3"),
        edited(" minimumS", ' lengthLimit="3" minimumS'),
    ):
        for model in (document, read(document)):
            report = verify(model, data)
            assert validate(model).ok == ("fails-validation" not in report.codes)
        report = verify(document, data)
        assert report.ok and problems(report) == {"fails-validation"}


CORPUS = {
    "spss-clementine10-shopping": {"antecedent-support"},
    "ibm-db2im9-shopping": {"wrong-namespace", "missing-attribute", "unknown-attribute", "x-attribute"},
    "rattle-1.3-shopping": set(),
    "gen-sparkml-fpgrowth-shopping": {"placeholder-zero"},
    "gen-rpmml-2.6.0-groceries-rules": set(),
    "gen-rpmml-2.6.0-groceries-itemsets": {"missing-attribute"},
    "gen-rpmml-2.6.0-adult-rules": {"double-escaped"},
    # Each of its DerivedFields is computed from a field of its own name, which nothing else defines.
    "oracle9i-iris": {"circular-field", "wrong-count", "placeholder-zero", "basket-size", "unclear-input"},
    "gen-keel-mopnar-wine": {
        *("missing-element", "bad-number", "unknown-attribute", "out-of-range"),
        *("inconsistent-confidence", "conflicting-support", "superset-more-frequent"),
    },
    "easyminer-spark-books": {"missing-element", "missing-antecedent"},
    "lispminer-12-adamek": {
        *("wrong-namespace", "dangling-reference", "out-of-range", "wrong-count", "surplus-element"),
        *("duplicate-field", "duplicate-item", "duplicate-itemset", "unclear-input"),
    },
    "lispminer-15-guha-barbora": {"no-association-model", "duplicate-field"},
    "cpmml-exclusive": {
        *("leading-space", "element-order"),
        *("conflicting-support", "inconsistent-confidence"),
    },
    "dmgspec-3.2-dmvow": set(),
    "jpmml-categorical-value": {"missing-attribute", "missing-element"},
    **{f"jpmml-{name}": set() for name in ("categorical-schema", "collection-verification", "output")},
    "jpmml-transactional-schema": set(),
    **{f"pmml4s-{name}": {"wrong-count"} for name in ("exclusive-recommendation", "recommendation")},
    "pmml4s-rule-association": {"wrong-count"},
}


@pytest.mark.parametrize("name", CORPUS)
def test_other_producers_files(corpus, name):
    report = validate(corpus / "models" / f"{name}.pmml")
    assert problems(report) == CORPUS[name]
    assert all(finding.file and finding.line for finding in report.only("error", "warning"))
    if "keel" in name:
        assert report.only("out-of-range").count("error") == 26
