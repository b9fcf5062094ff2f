"""What we write, in the real consumers. docs/consumers.md has the table that these tests prove."""

import re
from dataclasses import replace

import polars as pl
import pytest

from pmml_assoc import (
    OutputEvaluator,
    Recommender,
    Transactions,
    read,
    to_bytes,
    with_outputs,
    with_verification,
)
from pmml_assoc.pmml.reading.document import read_document
from pmml_assoc.validation.consumers.check import consumer_findings
from pmml_assoc.validation.sample_replay import replay_findings
from tests.oracle import values
from tests.peers import PeerError
from tests.samples import CELLS, FLAGS, MEASURES, ids, some_baskets, some_rows, tied_model
from tests.support import FIXTURES

AWKWARD = [
    "M&M's",
    "<b>",
    '"quoted"',
    "crème brûlée",
    "日本茶 🍵",
    "a, b",
    "{x}",
    " padded ",
    "tab\tand\nline",
    "007",
]
KINDS = {
    "products": list("abcdefgh"),
    "awkward": AWKWARD,
    "equals": ["size=L", "a", "b", "c", "d"],
    "categories": CELLS,
    "flags": FLAGS,
    "mixed": CELLS + FLAGS,
}
VERSIONS = ("4.1", "4.2", "4.2.1", "4.3", "4.4", "4.4.1")
CASES = [(kind, version) for kind in KINDS for version in VERSIONS]


def case(kind):
    """A model with empty antecedents and several items on the right, baskets, and the same as records."""
    items = KINDS[kind]
    model = tied_model(21, items, rules=30, longest=2)
    assert {0, 2} <= {len(rule.antecedent) for rule in model.rules}
    assert {1, 2} <= {len(rule.consequent) for rule in model.rules}
    if model.group_field:
        baskets = some_baskets(22, 15, items)
        return model, baskets, [{"item": basket} for basket in baskets]
    return model, *[some_rows(22, 15, items)] * 2


def errors(source, consumer):
    return consumer_findings(read_document(source), consumer).only("error", "warning").codes


@pytest.mark.parametrize(("kind", "version"), CASES)
def test_jpmml_scores_and_verifies(jpmml, kind, version):
    model, baskets, records = case(kind)
    data = Transactions.from_baskets(baskets) if model.group_field else pl.DataFrame(baskets)
    written = to_bytes(with_verification(model, data), version=version)
    ours, theirs, best = OutputEvaluator(written), jpmml.load(written), Recommender(model, top=3)
    for basket, record in zip(baskets, records, strict=True):
        results = jpmml.evaluate(theirs, record)
        assert results == ours.evaluate(basket)
        assert [id for n in (1, 2, 3) if (id := results[f"rule_id_{n}"])] == ids(best.recommend(basket))
    jpmml.verify(theirs)
    assert replay_findings(read(written)).codes == {"verification-replayed"}
    assert not errors(written, "jpmml")

    forged = re.sub(rb"(<rule_id\w+>)", rb"\g<1>9", written, count=1)
    with pytest.raises(PeerError, match="do not match"):
        jpmml.verify(jpmml.load(forged))
    assert not replay_findings(read(forged)).ok


@pytest.mark.parametrize(("kind", "version"), CASES)
def test_pmml4s_fires_the_same_rules(pmml4s, kind, version):
    model, baskets, records = case(kind)
    every = to_bytes(with_outputs(model, 30, features=["entityId"]), version=version)
    default, recommender = to_bytes(model, version=version), Recommender(model)
    works = kind not in ("equals", "mixed")
    assert errors(default, "pmml4s") == {"pmml4s-ranking"} | (set() if works else {"pmml4s-item"})
    try:
        loaded = pmml4s.load(every)
        fired = [set(pmml4s.evaluate(loaded, record).values()) - {None} for record in records]
        assert pmml4s.evaluate(pmml4s.load(default), records[0]).keys() >= {"rule_id_1", "rule_id_3"}
    except PeerError:
        fired = None
    assert (fired == [set(ids(recommender.recommend(basket))) for basket in baskets]) == works


def test_arules_reads_the_same_rules_and_measures(arules, tmp_path):
    models = {kind: case(kind)[0] for kind in KINDS}
    models["numbered"] = replace(models["products"], rules=models["products"].select(min_lift=1).rules)
    paths = {(kind, version): tmp_path / f"{kind}-{version}.pmml" for kind in models for version in VERSIONS}
    for (kind, version), path in paths.items():
        path.write_bytes(to_bytes(models[kind], version=version))
    for ((kind, version), path), rows in zip(paths.items(), arules.read_all(paths.values()), strict=True):
        if kind == "mixed" and version >= "4.3":
            assert isinstance(rows, PeerError)
            assert errors(path, "arules") == {"arules-uneven-attributes"}
            continue
        assert not errors(path, "arules")
        assert rows == [
            {
                "antecedent": set(values(rule.antecedent)),
                "consequent": set(values(rule.consequent)),
                **({"id": int(rule.id)} if models[kind].rules.table["id"].count() else {}),
                **{name: getattr(rule, name) for name in MEASURES},
            }
            for rule in models[kind].rules
        ], (kind, version)


def test_pmml4s_ranks_right_when_asked_for_the_opposite(pmml4s):
    model, baskets, records = case("products")
    loaded, best = pmml4s.load(to_bytes(with_outputs(model, 1, ascending=True))), Recommender(model, top=1)
    pairs = [(best.recommend(basket), record) for basket, record in zip(baskets, records, strict=True)]
    ours = [rules[0].confidence for rules, _ in pairs if rules]
    assert [pmml4s.evaluate(loaded, record)["confidence_1"] for rules, record in pairs if rules] == ours
    assert set(ours) == {1.0}


@pytest.mark.parametrize("data", ["sales.csv", "table.csv"])
def test_jpmml_verifies_what_is_mined_from_a_file(jpmml, run, tmp_path, data):
    out = tmp_path / "mined.pmml"
    assert run("mine", FIXTURES / data, "-o", out, "--verification", FIXTURES / data).exit_code == 0
    assert "<row>" in out.read_text()
    jpmml.verify(jpmml.load(out))
