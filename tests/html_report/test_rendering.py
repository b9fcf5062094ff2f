import gzip
import hashlib
import io
import json
import re
import shutil
import sys
from dataclasses import replace

import pytest
from lxml import html

from pmml_assoc import (
    AssociationModel,
    AssociationRule,
    UsageError,
    __version__,
    evaluate,
    mine,
    read,
    read_transactions,
    validate,
    verify,
    write,
    write_html,
)
from tests.support import FIXTURES, need_module

SHOP, VENDOR, SALES = FIXTURES / "shop.pmml", FIXTURES / "vendor.pmml", FIXTURES / "sales.csv"


@pytest.fixture(autouse=True)
def extra():
    need_module("plotly")
    need_module("jinja2")


def page_of(model, **options):
    write_html(model, page := io.BytesIO(), **options)
    return page.getvalue()


def text(page, section):
    (found,) = html.fromstring(page).xpath("//header[$id='top'] | //section[@id=$id]", id=section)
    return " ".join(found.text_content().split())


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def test_the_findings_are_those_of_validate_and_verify(tmp_path):
    report = write_html(VENDOR, tmp_path / "audit.html", data=SALES)
    *found, checked = validate(VENDOR)
    assert report.findings == (*found, replace(checked, hint=None), *verify(VENDOR, SALES))
    assert "only verify" not in str(report)
    (wrong,) = report.only("wrong-lift")
    assert f"line {wrong.line} {wrong.message}" in text((tmp_path / "audit.html").read_bytes(), "findings")


def test_it_names_its_files_and_nothing_of_the_machine(tmp_path):
    (zipped := tmp_path / "shop.pmml.gz").write_bytes(gzip.compress(SHOP.read_bytes()))
    page = page_of(zipped, data=SALES)
    files = text(page, "files")
    assert f"shop.pmml.gz {zipped.stat().st_size} bytes SHA-256 {sha256(zipped.read_bytes())}" in files
    assert sha256(SALES.read_bytes()) in files
    assert f"pmml-assoc {__version__}" in files
    assert bytes(tmp_path) not in page
    assert bytes(FIXTURES) not in page
    assert page == page_of(zipped, data=SALES)


def test_a_model_is_judged_by_its_file_only_while_both_are_unchanged(tmp_path):
    xml = SHOP.read_bytes().replace(b'numberOfRules="', b'numberOfRules="9')
    (path := tmp_path / "shop.pmml").write_bytes(xml)
    model = read(path)
    assert "Is the file valid? Not valid" in text(page_of(model), "top")
    assert sha256(xml) in text(page_of(model), "files")
    assert "SHA-256" not in text(page_of(replace(model, name="renamed")), "files")
    shutil.copy(VENDOR, path)
    assert "SHA-256" not in text(page_of(model), "files")
    path.unlink()
    assert "Is the model valid? Not valid" in text(page_of(model), "top")


def test_a_model_without_a_clear_meaning_gets_a_page_that_says_so():
    page = page_of(VENDOR.read_bytes().replace(b'antecedent="5"', b'antecedent="99"'), data=SALES)
    assert "Not valid" in text(page, "top")
    assert "Not checked The model has no clear meaning" in text(page, "top")
    assert "dangling-reference" in text(page, "findings")


def test_the_command_writes_the_page_and_exits_with_its_verdict(run, tmp_path):
    out = tmp_path / "audit.html"
    assert run("report", SHOP, SALES, "-o", out).exit_code == 0
    assert run("report", SHOP, SALES, "-o", out, "--complete").exit_code == 1  # it is a selection of rules
    assert out.read_bytes() == page_of(SHOP, data=SALES, complete=True)
    failed = run("report", VENDOR, SALES, "-o", out, "--format", "json")
    assert (failed.exit_code, json.loads(failed.stdout)["ok"]) == (1, False)
    assert "Not borne out 1 of 12 stored numbers disagrees" in text(out.read_bytes(), "top")
    assert run("report", VENDOR, SALES, "-o", out).stderr.splitlines()[-1].startswith("failed: 1 error")
    assert run("report", VENDOR, SALES, "-o", out, "--tolerance", 1).exit_code == 0
    assert "20 transactions, allowing a difference of 1." in text(out.read_bytes(), "top")


@pytest.mark.parametrize(("arguments", "piped"), [(["-", SALES], SHOP), ([SHOP, "-"], SALES)])
def test_standard_input_is_checked_and_hashed(run, arguments, piped):
    page = run("report", *arguments, "-o", "-", input=piped.read_bytes()).stdout_bytes
    assert "Numbers agree" in text(page, "top")
    assert sha256(piped.read_bytes()) in text(page, "files")


def test_unusable_input_writes_nothing_and_loses_nothing(run, tmp_path):
    model, data, out = shutil.copy(SHOP, tmp_path), shutil.copy(SALES, tmp_path), tmp_path / "audit.html"
    for arguments in (
        [data, "-o", out],
        [model, "absent.csv", "-o", out],
        [model, "-o", model],
        [model, data, "-o", data],
    ):
        assert run("report", *arguments).exit_code == 2
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        path.name: path.read_bytes() for path in (SHOP, SALES)
    }


def test_a_missing_extra_is_named_with_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "jinja2", None)
    with pytest.raises(UsageError, match=r"needs jinja2.*pip install '\.\[report\]'"):
        page_of(SHOP)


def test_every_file_of_a_folder_is_hashed(tmp_path):
    header, *rows = SALES.read_bytes().splitlines(keepends=True)
    parts = [b"".join([header, *rows[start::2]]) for start in (0, 1)]
    for number, part in enumerate(parts):
        (tmp_path / f"{number}.csv").write_bytes(part)
    page = page_of(SHOP, data=tmp_path)
    assert "Numbers agree" in text(page, "top")
    assert all(sha256(part) in text(page, "files") for part in parts)


def test_the_first_screen_says_what_limits_a_pass():
    shop = read(SHOP)
    (model,) = re.findall(b"(?s)<AssociationModel.*</AssociationModel>", xml := SHOP.read_bytes())
    assert "the rest was not checked" in text(page_of(xml.replace(model, model * 2), name="#1"), "top")
    fields = [replace(f, missing_values=["jam"], missing_value_replacement="tea") for f in shop.fields]
    assert "counted as other items" in text(page_of(replace(shop, fields=fields), data=SALES), "top")
    assert not re.search("rest was not checked|other items|allowing", text(page_of(SHOP, data=SALES), "top"))


def test_a_failed_card_names_its_error_and_claims_no_agreement():
    xml = re.sub(rb' maxNumberOfItemsPerTA="\d+"', b"", SHOP.read_bytes())
    xml = xml.replace(b"<AssociationModel ", b'<AssociationModel maxNumberOfItemsPerTA="9" ')
    top = text(page_of(xml, data=SALES), "top")
    assert re.search("Not borne out .* 1 error and no warnings: maxNumberOfItemsPerTA is 9, but", top)
    assert "agrees" not in top


def test_the_verdict_says_whether_completeness_was_checked(run, tmp_path):
    whole = mine(SALES, min_support=0.15, min_confidence=0.6)
    cut = replace(whole, rules=whole.rules[:-2])
    count = len(whole.rules)
    assert "Is it complete? Not checked" in text(page_of(cut, data=SALES), "top")
    assert f"Complete It has all the {count} rules" in text(page_of(whole, data=SALES, complete=True), "top")
    report = write_html(cut, page := io.BytesIO(), data=SALES, complete=True)
    assert f"Not complete It lacks 2 of the {count} rules" in text(page.getvalue(), "top")
    assert list(report.only("error")) == list(verify(cut, SALES, complete=True).only("error"))
    assert report.only("error").codes == {"missing-rule"}
    best = mine(SALES, min_support=0.15, min_confidence=0.6, top=2, drop="none")
    assert "Only within limits It has all the 2 rules" in text(
        page_of(best, data=SALES, complete=True), "top"
    )


def test_held_out_data_is_never_guessed(run, tmp_path):
    earlier, later = read_transactions(SALES).split(0.5, seed=1)
    model = mine(earlier, min_support=0.2, min_confidence=0.5)
    assert len(earlier) == len(later)
    assert "Not borne out" in text(page_of(model, data=later), "top")
    report = write_html(model, page := io.BytesIO(), data=later, held_out=True)
    result = evaluate(model, later, top=10)
    top = text(page.getvalue(), "top")
    assert report.ok
    assert report.findings == (*validate(model), *result.report)
    assert f"{result.holding} of {len(model.rules)} rules hold in 10 held-out transactions" in top
    assert f"{result.hit_rate:.1%} of the time, and the best sellers {result.baseline_hit_rate:.1%}" in top
    assert "completeness were not checked" in top

    arguments = ("report", SHOP, FIXTURES / "baskets.csv", "-o", out := tmp_path / "audit.html")
    assert run(*arguments, "--held-out").exit_code == 0
    assert "Do the rules still hold?" in text(out.read_bytes(), "top")
    assert re.search("Not borne out .* with held_out=True", text(page_of(SHOP, data=later), "top"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"held_out": True}, "held_out=True needs data"),
        ({"complete": True}, "complete=True needs data"),
        ({"data": SALES, "held_out": True, "complete": True}, "complete=True .* does not go with"),
        ({"data": SALES, "held_out": True, "tolerance": 0}, "tolerance .* does not go with"),
    ],
)
def test_an_option_that_could_do_nothing_is_refused(options, message):
    with pytest.raises(UsageError, match=message):
        page_of(SHOP, **options)


def test_a_common_finding_does_not_hide_the_others_of_its_kind():
    rules = [AssociationRule([f"a{n}"], ["b"], 0.01, 1.0) for n in range(63)]
    write(
        AssociationModel(rules, number_of_transactions=100, minimum_support=0.01, minimum_confidence=1.0),
        file := io.BytesIO(),
    )
    names = iter([b"common"] * 60 + [b"first", b"second", b"third"])
    xml = re.sub(b"<AssociationRule ", lambda tag: tag[0] + next(names) + b'="1" ', file.getvalue())
    unfolded = " ".join(html.fromstring(page_of(xml)).xpath("//div[@class='finding error']/ul//text()"))
    assert all(f"attribute {name}" in unfolded for name in ("common", "first", "second", "third"))
