import json
import subprocess
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def outcomes(before_the_fork):
    command = [sys.executable, "-m", "tests.runtime.after_fork", before_the_fork]
    return json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)


def test_one_basket_works_and_nothing_hangs():
    found = outcomes("after_building")
    assert {name: end for name, end in found.items() if end not in ("works", "refused")} == {}
    working = ["Recommender.recommend", "ItemRecommender.recommend", "OutputEvaluator.evaluate", "one rule"]
    working += ["Recommender pickled", "ItemRecommender pickled", "OutputEvaluator pickled"]
    assert {found[name] for name in working} == {"works"}
    assert {found[name] for name in ("read", "mine", "Recommender.recommend_all")} == {"refused"}


def test_everything_works_if_the_parent_only_imported_us():
    assert outcomes("after_importing") == {"whole job": "works"}


def test_the_parents_own_use_of_polars_is_noticed():
    assert outcomes("after_using_polars") == {"whole job": "refused"}
