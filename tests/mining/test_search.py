"""The search against brute force."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pmml_assoc
from pmml_assoc.measures import MEASURES
from pmml_assoc.mining import joins, level, search
from tests.mining.brute import Brute

# A few kinds of basket, each many times over, so that there are ties, implied items and significant rules.
KINDS = st.lists(
    st.tuples(st.frozensets(st.sampled_from("abcdef")), st.integers(1, 12)), min_size=1, max_size=9
)
BASKETS = KINDS.map(lambda kinds: [basket for basket, times in kinds for _ in range(times)])
COMMON = {
    "min_support": st.sampled_from([1, 1, 3, 0.1, 0.25]),
    "min_length": st.sampled_from([1, 1, 1, 2]),
    "max_length": st.sampled_from([None, None, 2, 3]),
    "min_lift": st.sampled_from([None, None, 1, 1.5]),
    "drop": st.sets(st.sampled_from(["redundant", "unproductive", "insignificant"])),
    "top": st.sampled_from([None, 1, 3, 10, 40]),
    "rank_by": st.sampled_from(["leverage", "lift"]),
}
SIDE = st.none() | st.none() | st.sets(st.sampled_from("abcdef"), min_size=2)
FOR_RULES = {
    "min_confidence": st.sampled_from([0, 0, 0.5, 0.75, 1]),
    "max_consequent": st.sampled_from([1, 1, 2, None]),
    "empty_antecedent": st.booleans(),
    "antecedent": SIDE,
    "consequent": SIDE,
}


def names(itemset):
    return frozenset(item.value for item in itemset)


def meets(row, asked):
    least = asked["min_support"]
    return (
        (row["count"] >= least if isinstance(least, int) else row["support"] >= Fraction(str(least)))
        and asked["min_length"] <= row["length"] <= (asked["max_length"] or 9)
        and row["lift"] >= (asked["min_lift"] or 0)
        and not any(row[flaw] for flaw in asked["drop"])
    )


def assert_best(found, allowed, asked):
    def rank(key):
        return -allowed[key][asked["rank_by"]], allowed[key]["length"], -allowed[key]["count"]

    assert len(set(found)) == len(found) and set(found) <= set(allowed)
    assert list(map(rank, found)) == sorted(map(rank, allowed))[: asked["top"]]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    """So that even six items take several batches, bounds tighten in a level, and only some bits are kept."""
    monkeypatch.setattr(search, "BATCH", 6)
    monkeypatch.setattr(level, "CHUNK", 30)
    monkeypatch.setattr(joins, "MAX_CACHED_WORDS", 12)


def test_rules_equal_brute_force(both_ways):
    @settings(max_examples=50)
    @given(BASKETS.filter(lambda baskets: len(baskets) > 2), st.fixed_dictionaries(COMMON | FOR_RULES))
    def check(baskets, asked):
        brute = Brute(baskets)
        asked |= {side: asked[side] and asked[side] & brute.items for side in ("antecedent", "consequent")}
        lefts, rights = (brute.items if asked[s] is None else asked[s] for s in ("antecedent", "consequent"))
        allowed = {
            (left, right): row
            for (left, right), row in brute.rules().items()
            if meets(row, asked)
            and row["confidence"] >= asked["min_confidence"]
            and (left or asked["empty_antecedent"])
            and len(right) <= (asked["max_consequent"] or 9)
            and left <= lefts
            and right <= rights
        }
        rules = pmml_assoc.mine(baskets, **asked).rules
        found = [(names(rule.antecedent), names(rule.consequent)) for rule in rules]
        assert_best(found, allowed, asked)
        for rule, key in zip(rules, found, strict=True):
            assert [getattr(rule, name) for name in MEASURES] == [
                float(allowed[key][name]) for name in MEASURES
            ]
            assert [rule.antecedent.support, rule.consequent.support] == [
                brute.count(s) / brute.n for s in key
            ]

    check()


def test_itemsets_equal_brute_force(both_ways):
    @settings(max_examples=50)
    @given(BASKETS.filter(lambda baskets: len(baskets) > 2), st.fixed_dictionaries(COMMON))
    def check(baskets, asked):
        rows = Brute(baskets).itemsets().items()
        allowed = {s: row for s, row in rows if meets(row, asked) and (len(s) > 1 or not asked["top"])}
        itemsets = pmml_assoc.mine(baskets, itemsets=True, **asked).itemsets
        assert_best(list(map(names, itemsets)), allowed, asked)
        assert [s.support for s in itemsets] == [float(allowed[names(s)]["support"]) for s in itemsets]

    check()


@pytest.mark.parametrize("kind", ["closed", "maximal"])
def test_closed_and_maximal_itemsets_equal_brute_force(both_ways, kind):
    asking = {
        "min_support": st.sampled_from([1, 1, 3, 12, 0.25]),
        "min_length": st.sampled_from([1, 1, 2]),
        "max_length": st.sampled_from([None, None, 2, 3] if kind == "closed" else [None]),
    }

    @settings(max_examples=100)
    @given(BASKETS.filter(lambda baskets: len(baskets) > 11), st.fixed_dictionaries(asking))
    def check(baskets, asked):
        rows = Brute(baskets).itemsets()
        rest = {"min_lift": None, "drop": (), "top": None, "rank_by": "support"}
        any_length = asked | rest | {"min_length": 1, "max_length": None}
        frequent = {s: row["count"] for s, row in rows.items() if meets(row, any_length)}
        allowed = {
            s: rows[s]
            for s, count in frequent.items()
            if meets(rows[s], asked | rest)
            and not any(s < more and (kind == "maximal" or frequent[more] == count) for more in frequent)
        }
        itemsets = pmml_assoc.mine(baskets, itemsets=kind, explain=False, **asked).itemsets
        assert_best(list(map(names, itemsets)), allowed, asked | rest)
        assert [s.support for s in itemsets] == [float(allowed[names(s)]["support"]) for s in itemsets]

    check()


@pytest.mark.parametrize(("kind", "lengths"), [("closed", [40, 70, 90]), ("maximal", [70, 90])])
def test_closed_and_maximal_itemsets_are_found_without_their_subsets(kind, lengths):
    baskets = [list(range(70))] * 3 + [list(range(30, 120))] * 2
    model = pmml_assoc.mine(baskets, itemsets=kind, min_support=2, limit=500)
    assert list(map(len, model.itemsets)) == lengths


@pytest.mark.parametrize("rank_by", ["leverage", "lift"])
@pytest.mark.parametrize("drop", ["all", "none"])
def test_ties_do_not_send_the_search_through_every_subset(rank_by, drop):
    baskets = [[f"a{i}" for i in range(60)]] * 30 + [[f"b{i}" for i in range(60)]] * 30
    model = pmml_assoc.mine(baskets, top=5, rank_by=rank_by, drop=drop, limit=10_000)
    assert [(rule.lift, rule.leverage, len(rule.antecedent)) for rule in model.rules] == [(2, 0.25, 1)] * 5
