"""Baskets saved in any form are read right, or are asked about with the right reading on offer."""

import csv
import io
from pathlib import Path
from random import Random

import pytest

from pmml_assoc import DataError, read_transactions
from pmml_assoc.data import loading
from pmml_assoc.data.sources import text
from tests.data.examples import model_of
from tests.data.layout.forms import FORMS, random_baskets

CASES = Path(__file__).parent / "cases"


def saved(form, seed, *, shuffled=False):
    """Some baskets, sorted, and a file of them."""
    random = Random(f"{form} {seed}")
    baskets = random_baskets(random)
    if shuffled:
        Random(seed).shuffle(baskets)
    file = io.StringIO()
    csv.writer(file, delimiter=random.choice(",,\t")).writerows(FORMS[form](baskets, random))
    return sorted(map(sorted, baskets)), file.getvalue().encode()


def results(content, model=None):
    """Whether it was asked about, and the baskets of the reading taken or of each on offer."""

    def read(**options):
        return sorted(basket for batch in loading.batches(content, model, **options) for basket in batch)

    try:
        return False, [read()]
    except DataError as error:
        return True, [read(**options) for options in error.readings]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(3))
def test_right_or_asked_about(form, seed):
    baskets, content = saved(form, seed)
    assert baskets in results(content)[1]


@pytest.mark.parametrize("form", FORMS)
def test_with_a_model(form):
    baskets, content = saved(form, 3)
    model = model_of(
        *{item for basket in baskets[::2] for item in basket}, number_of_transactions=len(baskets)
    )
    assert [len(found) for found in results(content, model)[1]].count(len(baskets)) > 0


@pytest.mark.parametrize("form", FORMS)
def test_row_order_and_batch_size_change_no_result(form, monkeypatch):
    monkeypatch.setattr(loading, "BATCH", 50)
    monkeypatch.setattr(text, "BLOCK", 512)
    baskets, content = saved(form, 0, shuffled=True)
    assert baskets in results(content)[1]


def counts(path, **options):
    baskets = list(read_transactions(path, **options))
    return len(baskets), len({item for basket in baskets for item in basket}), sum(map(len, baskets))


@pytest.mark.parametrize(
    "case",
    list(csv.DictReader((CASES / "expected.tsv").read_text().splitlines(), delimiter="\t")),
    ids=lambda case: case["file"],
)
def test_files_as_people_keep_them(case):
    path, outcome = CASES / case["file"], case["outcome"]
    expected = tuple(int(case[name]) for name in ("transactions", "items", "occurrences"))
    try:
        found, message = [counts(path)], ""
    except DataError as error:
        found = [counts(path, **options) for options in error.readings if "asks" in outcome]
        message = str(error).replace(str(path), "")
    assert expected in found or ("names " in outcome and outcome.partition("names ")[2] in message)
