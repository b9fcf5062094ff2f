import json
import re
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmml_assoc import (
    AssociationModel,
    AssociationRule,
    Field,
    Item,
    ItemSet,
    OutputField,
    diff,
    read,
    to_bytes,
    write,
)
from tests.support import FIXTURES, ROOT

RULES = [
    AssociationRule(["milk"], ["bread"], 3 / 7, 3 / 4, 21 / 20),
    AssociationRule(["bread"], ["milk"], 3 / 7, 3 / 5, 21 / 20),
    AssociationRule(["eggs", "milk"], ["bread"], 1 / 7, 1 / 3, 7 / 15),
    AssociationRule(["tea"], ["milk"], 2 / 7, 3 / 4, 21 / 16),
]


def model(rules=RULES, **given):
    own = {"number_of_transactions": 7, "minimum_support": 0.1, "minimum_confidence": 0.2}
    return AssociationModel(rules, **{"items": ["milk", "bread", "eggs", "tea"]} | own | given)


def with_rule(row, **changes):
    return model([replace(rule, **changes) if n == row else rule for n, rule in enumerate(RULES)])


def codes(old, new):
    return [finding.code for finding in diff(old, new)]


def with_new_ids(xml):
    return re.sub(rb'\b(id|itemRef|antecedent|consequent)="', rb'\1="90', xml)


def test_new_ids_are_no_difference():
    xml = to_bytes(model([replace(rule, id=str(n)) for n, rule in enumerate(RULES)]))
    assert read(with_new_ids(xml)).rules[0].id != read(xml).rules[0].id
    report = diff(xml, with_new_ids(xml))
    assert (report.ok, report.findings, str(report)) == (True, (), "no differences")


@pytest.mark.parametrize(
    "name", ["spss-clementine10-shopping", "gen-rpmml-2.6.0-groceries-rules", "jpmml-categorical-schema"]
)
def test_a_vendors_model_equals_its_copy_with_new_ids(corpus, name):
    xml = (corpus / "models" / f"{name}.pmml").read_bytes()
    assert with_new_ids(xml) != xml
    assert codes(xml, with_new_ids(xml)) == []


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (model(RULES[:3]), ["rule-removed"]),
        (model(RULES[:3], items=[]), ["item-removed", "rule-removed"]),
        (model([*RULES, AssociationRule(["jam", "tea"], ["milk"], 0.2, 0.9)]), ["item-added", "rule-added"]),
        (model([*RULES, RULES[1]]), ["rule-added"]),
        (with_rule(2, consequent=["tea"]), ["rule-removed", "rule-added"]),
        (with_rule(2, antecedent=["milk", "eggs"]), []),
        (with_rule(0, support=3 / 7 + 1e-9), ["support-changed"]),
        (with_rule(0, confidence=0.9), ["confidence-changed"]),
        (with_rule(0, lift=None), ["lift-changed"]),
        (with_rule(0, leverage=0.0), ["leverage-changed"]),
        (with_rule(0, affinity=0.5), ["affinity-changed"]),
        (model(itemsets=[ItemSet(["milk"], 4 / 7)]), ["itemset-support-changed"]),
        (model(itemsets=[ItemSet(["tea", "eggs"], 1 / 7)]), ["itemset-added"]),
        (model(items=[Item("tea", mapped_value="Assam")]), ["item-changed"]),
        (model(number_of_transactions=8), ["attribute-changed"]),
        (model(number_of_data_items=40), ["attribute-changed"]),
        (model(minimum_confidence=0.25), ["attribute-changed"]),
        (model(is_scorable=False), ["attribute-changed"]),
        (model(fields=[*model().fields, Field("till", usage=None)]), ["field-added"]),
        (model(fields=[model().fields[0], Field("item", values=["tea"])]), ["field-changed"]),
        (model(fields=model().fields[::-1], outputs=model().outputs[::-1]), []),
        (model(outputs=model().outputs[1:]), ["output-removed"]),
        (model(outputs=[replace(model().outputs[0], rank=2), *model().outputs[1:]]), ["output-changed"]),
    ],
)
def test_finds_exactly_the_planted_change_in_either_direction(new, expected):
    assert codes(model(), new) == codes(to_bytes(model()), to_bytes(new)) == expected
    opposite = {"added": "removed", "removed": "added"}
    undone = [re.sub("added|removed", lambda verb: opposite[verb[0]], code) for code in expected]
    assert sorted(codes(new, model())) == sorted(undone)
    json.dumps(diff(model(), new).to_dict(), allow_nan=False)


def rounded(decimals, rules=RULES):
    names = ("support", "confidence", "lift")
    return [replace(rule, **{name: round(getattr(rule, name), decimals) for name in names}) for rule in rules]


def test_rounding_is_no_difference_but_one_step_of_the_last_digit_is():
    assert codes(model(), model(rounded(3))) == codes(model(rounded(3)), model(rounded(5))) == []
    stepped = [replace(rounded(3)[0], support=0.430), *rounded(3)[1:]]
    assert codes(model(rounded(3)), model(stepped)) == codes(model(), model(stepped)) == ["support-changed"]


def test_a_support_of_zero_is_not_a_small_one_rounded():
    rare = [replace(RULES[0], support=0.0001), *RULES[1:]]
    assert codes(model(rare), model(rounded(2, rare))) == ["support-changed"]


def test_order_counts_only_for_ties_on_what_the_outputs_rank_by():
    tie_on_lift, tie_on_confidence = ([RULES[n] for n in order] for order in ([1, 0, 2, 3], [3, 1, 2, 0]))
    assert codes(model(), model(tie_on_lift)) == []
    assert codes(model(outputs=[]), model(tie_on_confidence, outputs=[])) == ["tie-order-changed"]
    by_lift = [OutputField("best", rank_basis="lift")]
    (finding,) = diff(model(outputs=by_lift), model(tie_on_lift, outputs=by_lift))
    assert finding.message == (
        "rule 1 {bread} -> {milk} now comes before rule 2 {milk} -> {bread}, with which it ties at lift 1.05"
    )


def test_a_rule_that_is_stored_twice_pairs_off_with_its_equal():
    twin = replace(RULES[1], confidence=0.3)
    (finding,) = diff(model([twin, *RULES]), model())
    assert finding.message == "removed rule 1 {bread} -> {milk}"


def test_the_order_of_values_counts_only_in_an_ordinal_field():
    def sized(optype, values):
        return model(fields=[*model().fields, Field("size", optype=optype, values=tuple(values))])

    assert codes(sized("categorical", "SML"), sized("categorical", "LMS")) == []
    assert codes(sized("ordinal", "SML"), sized("ordinal", "LMS")) == ["field-changed"]


def test_a_tables_items_are_the_same_in_a_version_without_field_and_category():
    urban, owner = Item("Area=urban", field="Area", category="urban"), Item("Owner", field="Owner")
    table = AssociationModel([AssociationRule([urban], [owner], 0.5, 0.75)], number_of_transactions=4)
    older = read(to_bytes(table, version="4.2"))
    assert older.items[0].field is None
    assert codes(table, older) == codes(older, table) == []


SIDES = st.frozensets(st.sampled_from("abc"), max_size=2)
RULE_SETS = st.dictionaries(st.tuples(SIDES, SIDES), st.sampled_from([0.25, 0.5, 0.75]), max_size=12)


@given(RULE_SETS, RULE_SETS, st.randoms(use_true_random=False))
def test_agrees_with_comparing_rule_by_rule(old, changes, random):
    kept = [pair for pair in (old | changes).items() if random.random() < 0.8]
    new = dict(random.sample(kept, len(kept)))
    same = [sides for sides in old if old[sides] == new.get(sides)]
    place = list(new).index
    expected = {
        "rule-removed": len(old.keys() - new.keys()),
        "rule-added": len(new.keys() - old.keys()),
        "confidence-changed": len(old.keys() & new.keys()) - len(same),
        "tie-order-changed": len(
            {old[a] for a, b in combinations(same, 2) if old[a] == old[b] and place(a) > place(b)}
        ),
    }
    models = (
        model(
            [AssociationRule(*sides, 0.25, confidence) for sides, confidence in rules.items()],
            items=list("abc"),
        )
        for rules in (old, new)
    )
    assert Counter(codes(*models)) == Counter(expected)


def test_the_command_points_at_lines_and_exits_with_the_verdict(run, tmp_path):
    old, new = tmp_path / "old.pmml", tmp_path / "new.pmml"
    write(model(), old)
    write(with_rule(1, confidence=0.9), new)
    same, text, as_json = (
        run("diff", old, old),
        run("diff", old, new),
        run("diff", old, new, "--format", "json"),
    )
    assert (same.exit_code, text.exit_code, as_json.exit_code) == (0, 1, 1)
    assert text.stdout.endswith(
        "rule 2 {bread} -> {milk}: confidence changed from 0.6 to 0.9\n1 difference\n"
    )
    (finding,) = json.loads(as_json.stdout)["findings"]
    assert 'confidence="0.9"' in new.read_text().splitlines()[finding["line"] - 1]
    assert (finding["file"], finding["antecedent"], finding["old"], finding["new"]) == (
        str(new),
        ["bread"],
        0.6,
        0.9,
    )
    assert run("diff", "-", new, input=new.read_bytes()).exit_code == 0
    assert run("diff", old, tmp_path / "absent.pmml").exit_code == 2


def test_a_large_model_is_named_without_lines(tmp_path, monkeypatch):
    monkeypatch.setattr("pmml_assoc.differences.places.LINES_UP_TO", 3)
    write(model(), old := tmp_path / "old.pmml")
    (finding,) = diff(old, model(RULES[:3]))
    assert str(finding) == f"{old}: error[rule-removed]: removed rule 4 {{tea}} -> {{milk}}"


@pytest.mark.parametrize("lines_up_to", [3, 100])
def test_a_rule_is_placed_in_the_file_that_it_came_from(tmp_path, monkeypatch, lines_up_to):
    monkeypatch.setattr("pmml_assoc.differences.places.LINES_UP_TO", lines_up_to)
    write(model(RULES[:3]), host := tmp_path / "host.pmml")
    write(model(), donor := tmp_path / "donor.pmml")
    (finding,) = diff(host, replace(read(host), rules=read(donor).rules)).only("rule-added")
    assert finding.file == str(donor)


def test_a_difference_keeps_its_line_when_the_file_is_gone(tmp_path):
    write(model(), old := tmp_path / "old.pmml")
    lines = old.read_text().splitlines()
    report = diff(old, model(RULES[:3]))
    old.unlink()
    (finding,) = report
    assert lines[finding.line - 1] == [line for line in lines if "<AssociationRule " in line][3]


EVERYTHING = (
    (ROOT / "tests/pmml/everything.pmml")
    .read_bytes()
    .replace(
        b'<NormDiscrete field="product" value="tea" mapMissingTo="0"/>',
        b'<Apply function="twice"><FieldRef field="price"/></Apply>',
    )
)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('rightMargin="2"', 'rightMargin="3"', [("band", "expression")]),
        ('binValue="cheap"', 'binValue="dear"', [("band", "expression")]),
        (">2</Constant>", ">3</Constant>", [("is tea", "expression")]),
        ('<FieldRef field="next"/>', '<FieldRef field="why"/>', [("offer", "expression")]),
        ('rightMargin="100"', 'rightMargin="50"', [("price", "intervals")]),
        ('invalidValueTreatment="asIs"', "", [("product", "invalid_value_treatment")]),
        ('highValue="100"', 'highValue="10"', [("price", "high_value")]),
        ('closure="openOpen" rightMargin="2"/>', 'rightMargin="2.0" closure="openOpen"/><!-- ? -->\n', []),
        ('<DiscretizeBin binValue="cheap">', '<DiscretizeBin binValue="cheap"><Extension name="x"/>', []),
        ('outliers="asIs"', "", []),
    ],
)
def test_how_a_field_is_computed_and_treated_counts(old, new, expected):
    assert old.encode() in EVERYTHING
    found = [f.details for f in diff(EVERYTHING, EVERYTHING.replace(old.encode(), new.encode()))]
    assert [(each.get("field") or each["output"], each["attribute"]) for each in found] == expected


def test_writing_changes_no_definition():
    assert diff(EVERYTHING, to_bytes(read(EVERYTHING))).ok


def test_a_number_that_cannot_be_read_is_mentioned():
    vendor = (FIXTURES / "vendor.pmml").read_bytes()
    old, new = (vendor.replace(b'lift="2.0000"', b'lift="%s"' % text, 1) for text in (b"NaN", b"INF"))
    assert [(finding.severity, finding.code) for finding in diff(old, new)] == [("warning", "bad-number")] * 2
