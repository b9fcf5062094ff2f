import pickle

from pmml_assoc import Finding, ModelError, Report
from pmml_assoc.findings import Code

BAD = Code("bad", "error", "it is bad")
WARNING = Finding("warning", "odd", "it is odd", "a.pmml", 7, "mend it", {"stored": 1})


def test_a_report_is_true_when_ok():
    assert Report([WARNING])
    assert not Report([WARNING], strict=True)
    assert not Report([Finding("error", "bad", "it is bad")])


def test_repeats_are_summed_up_in_text_and_complete_otherwise():
    report = Report([BAD.with_hint("mend it").each(range(1000), lambda row: f"row {row}")])
    assert str(report).splitlines()[1:3] == ["  hint: mend it", "error[bad]: row 1"]
    assert str(report).splitlines()[-2:] == [
        "  ... and 995 more bad (1,000 in all)",
        "failed: 1,000 errors, 0 warnings",
    ]
    assert len(report.to_dict()["findings"]) == len(report.findings) == 1000


def test_a_finding_as_text_and_as_json():
    assert str(WARNING) == "a.pmml:7: warning[odd]: it is odd"
    assert WARNING.to_dict()["stored"] == 1


def test_text_cannot_drive_a_terminal():
    assert str(Finding("note", "n", "a\x1b[2Jb\nc\u202e")) == r"note[n]: a\x1b[2Jb\nc\u202e"


def test_errors_pickle_with_their_findings():
    error = ModelError("no", Report([BAD.each([1], lambda row: f"row {row}")]))
    assert str(pickle.loads(pickle.dumps(error))) == "no\nerror[bad]: row 1"


def test_a_single_further_finding_is_shown_rather_than_summed_up():
    def last_line(count):
        return list(Report([Code("n", "note", "").each(range(count), str)]).lines())[5:]

    assert (last_line(6), last_line(7)) == (["note[n]: 5"], ["  ... and 2 more n (7 in all)"])
