import polars as pl
import pytest

from pmml_assoc import (
    AssociationModel,
    AssociationRule,
    Item,
    OutputField,
    read,
    to_bytes,
    validate,
    with_verification,
)
from pmml_assoc.validation.sample_replay import replay_findings
from tests.samples import snacks


def document(feature, cells, attributes="", **settings):
    """A model with one record: the basket {Water}, for which rules 2 and 5 fire."""
    written = to_bytes(snacks(outputs=[OutputField("the result", feature=feature, **settings)]))
    rows = "".join(f"\n<row><transaction>7</transaction><d:out>{cell}</d:out></row>" for cell in cells)
    records = f"""<ModelVerification xmlns:d="urn:data"><VerificationFields>
        <VerificationField field="transaction"/><VerificationField field="item"/>
        <VerificationField field="the result" column="d:out" {attributes}/></VerificationFields>
        <InlineTable>\n<row><transaction>7</transaction><item>Water</item></row>{rows}</InlineTable>
        </ModelVerification></AssociationModel>"""
    return written.replace(b"</AssociationModel>", records.encode())


@pytest.mark.parametrize(
    ("feature", "settings", "right", "wrong"),
    [
        ("ruleId", {}, [["2"], ["2", "2"]], [["5"], ["2", "5"]]),
        ("ruleId", {"rank": 3}, [], [["2"]]),
        (
            "ruleId",
            {"rank": 0, "is_multi_valued": True},
            [["2", "5"]],
            [["5", "2"], ["2"], ["5, 2"], ["2"] * 2],
        ),
        ("consequent", {"rank": 2}, [["Pear", "Banana"], ["{Banana, Pear}"]], [["Pear"]]),
        ("rule", {}, [["{Water}->{Cracker}"], ["Water -> Cracker"]], [["Cracker -> Water"]]),
        ("support", {}, [["0.5"], ["0.5000004"]], [["0.500001"], ["half"], ["NaN"]]),
    ],
)
def test_right_records_pass_and_wrong_ones_fail(feature, settings, right, wrong):
    for cells in right + wrong:
        report = replay_findings(read(document(feature, cells, **settings)))
        assert report.codes - {"verification-replayed"} == (
            set() if cells in right else {"verification-mismatch"}
        )


def test_a_field_may_set_its_own_precision():
    assert replay_findings(read(document("support", ["0.504"], 'precision="0.01"'))).ok


def test_validate_points_at_the_record():
    written = document("ruleId", ["5"])
    (finding,) = validate(written).only("verification-mismatch")
    assert b"<item>Water</item>" in written.splitlines()[finding.line - 1]
    assert finding.details == {"field": "the result", "expected": ["5"], "actual": "2"}


def test_what_cannot_be_replayed_is_not_passed_in_silence():
    for written in (document("ruleId", []), document("ruleId", ["2"], rank_basis="lift")):
        assert replay_findings(read(written)).codes == {"verification-skipped"}


def test_another_producers_records(corpus):
    (finding,) = replay_findings(read(corpus / "models" / "jpmml-collection-verification.pmml"))
    assert finding.message == "replayed 2 records: 6 of 6 outputs agree"


def test_a_record_that_cannot_be_read_is_a_finding():
    model = AssociationModel(
        [AssociationRule([Item("a", field="a")], [Item("b", field="b")], 0.5, 1)], number_of_transactions=2
    )
    written = to_bytes(with_verification(model, pl.DataFrame({"a": [True], "b": [False]})))
    (finding,) = validate(written.replace(b"<a>true<", b"<a>maybe<")).only("verification-skipped")
    assert "'maybe'" in finding.message
