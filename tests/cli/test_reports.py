"""`validate` and `verify` as a gate in a build, and on a terminal."""

import gzip
import json
import os
import re
import subprocess
import sys

import pytest

from pmml_assoc import Finding, Report, validate, verify
from pmml_assoc.cli.annotations import annotations
from pmml_assoc.pmml.reading.quoted_lines import lines_at
from tests.support import FIXTURES, ROOT

VENDOR, SALES = FIXTURES / "vendor.pmml", FIXTURES / "sales.csv"
SHOP = (FIXTURES / "shop.pmml").read_text()


def test_ignored_findings_are_counted_in_the_verdict(run):
    text = run("verify", VENDOR, SALES, "--ignore", "wrong-lift")
    assert text.exit_code == 0
    assert text.stdout.endswith("1 ignored (1 wrong-lift)\n")
    result = json.loads(run("verify", VENDOR, SALES, "--ignore", "wrong-lift", "--format", "json").stdout)
    assert (result["ok"], result["ignored"]) == (True, {"wrong-lift": 1})


def test_an_unknown_code_or_a_severity_cannot_be_ignored(run):
    for word in ("wrong_lift", "error"):
        assert run("validate", VENDOR, "--ignore", word).exit_code == 2


def test_ignoring_does_not_pass_a_file_that_was_never_read():
    (code,) = validate(b"<PMML").codes
    assert not validate(b"<PMML", ignore=code)


def test_what_is_ignored_does_not_come_back_as_a_warning_about_validity():
    miscounted = SHOP.replace('numberOfRules="12"', 'numberOfRules="11"').replace("<Item ", '<Item x="1" ')
    ignore = validate(miscounted.encode()).only("error").codes
    report = verify(miscounted.encode(), SALES, strict=True, ignore=ignore)
    assert report
    assert sorted(report.ignored.values()) == [1, 8]


def test_every_consumer_counts(run):
    def codes(*consumers):
        given = [word for name in consumers for word in ("--consumer", name)]
        findings = json.loads(run("validate", "-", *given, "--format", "json", input=f" {SHOP}").stdout)
        return {finding["code"] for finding in findings["findings"]}

    assert codes("jpmml") != codes("pmml4s")
    assert codes("jpmml", "pmml4s") == codes("jpmml") | codes("pmml4s")


def test_a_nested_model_is_mentioned():
    model = re.search(r"<AssociationModel.*</AssociationModel>", SHOP, re.DOTALL)[0]
    nested = f"<MiningModel><Segmentation><Segment><True/>{model}</Segment></Segmentation></MiningModel>"
    file = SHOP.replace("</PMML>", f"{nested}</PMML>").encode()
    for report in (verify(file, SALES), validate(file)):
        (note,) = report.only("other-models")
        assert note.message == "did not check 1 association model nested in another model"


def test_github_gets_annotations_and_the_verdict(run):
    result = run("verify", VENDOR, SALES, "--format", "github")
    assert result.exit_code == 1
    assert re.search(r"^::error file=.*vendor.pmml,line=29,title=wrong-lift::rule ", result.stdout, re.M)


def test_no_text_breaks_out_of_an_annotation():
    finding = Finding("note", "odd", "5%\n::error::x", "a,b:c%.pmml", 7, "mend it")
    assert list(annotations(Report([finding]))) == [
        r"::notice file=a%2Cb%3Ac%25.pmml,line=7,title=odd::5%25\n::error::x%0Ahint: mend it"
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "ISO-8859-1"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_lines_are_quoted_safely(tmp_path, encoding, pack):
    lines = [f'<?xml version="1.0" encoding="{encoding}"?>', "<PMML>" + "<a/>" * 99_999, '\t<b c="é\x9b2J"/>']
    file = tmp_path / "model.pmml"
    file.write_bytes(pack("\r\n".join([*lines, "</PMML>"]).encode(encoding)))
    places = [(str(file), 2), (str(file), 3), (str(SALES), 1), ("<stdin>", 1), (None, None)]
    assert lines_at(places) == {(str(file), 3): r'<b c="é\x9b2J"/>'}


def test_only_a_terminal_gets_colour_and_xml(run):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "pmml_assoc", "verify", VENDOR, SALES]
    subprocess.run(command, stdout=theirs, cwd=ROOT, env={**os.environ, "NO_COLOR": ""}, check=False)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    line = VENDOR.read_text().splitlines()[28].strip()
    assert re.search(rf"\x1b\[31m.*error\[wrong-lift\].*\n.*29 \|.* {re.escape(line)}\r\n  hint", shown)
    piped = run("verify", VENDOR, SALES).stdout
    assert "\x1b" not in piped
    assert line not in piped


def test_text_names_each_unknown_attribute_before_repeating_one():
    extensions = '<Extension often="1"/>' * 2000 + '<Extension a="1"/><Extension b="1"/><Extension c="1"/>'
    report = validate(SHOP.replace("</PMML>", f"{extensions}</PMML>").encode())
    (group,) = report.only("error").groups()
    assert group.count == 2003
    assert len({finding.message for finding in group.examples[:4]}) == 4


def test_the_pre_commit_hook_runs_validate_on_models_only(run):
    hook = dict(re.findall(r"(\w+): (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text()))
    names = ["a.pmml", "b.PMML.gz", "c.xml", "pmml.py"]
    assert [name for name in names if re.search(hook["files"], name)] == names[:2]
    assert run(*hook["entry"].split()[1:], VENDOR, FIXTURES / "shop.pmml").exit_code == 0
