import io
import re
import zipfile

import fastexcel
import polars as pl
import pytest

from pmml_assoc import UsageError, from_rules, read, write_rules
from pmml_assoc.measures import MEASURES
from pmml_assoc.rule_tables.workbook import MAX_ROWS, MAX_TEXT
from pmml_assoc.rule_tables.writing import write_table
from tests.support import FIXTURES


def workbook(*frames):
    file = io.BytesIO()
    write_table(frames, file, "xlsx")
    return file.getvalue()


def test_text_stays_text():
    texts = ["=1+1", "{=A1}", "007", "http://example.com", "<r><t>x</t></r>", "_x0041_", " a ", "'b", "é\n🥛"]
    frame = pl.DataFrame({"=name": texts})
    content = workbook(frame[:4], frame[4:])
    assert fastexcel.read_excel(content).load_sheet(0).to_polars().equals(frame)
    sheet = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert not re.search(rb"<f[ >]", sheet)
    assert b"hyperlink" not in sheet


@pytest.mark.parametrize("name", ["rules.xlsx", "rules.tsv"])
def test_rules_read_back(tmp_path, name):
    shop = read(FIXTURES / "shop.pmml")
    write_rules(shop, tmp_path / name, measures=["conviction"])
    for again, rule in zip(from_rules(tmp_path / name).rules, shop.rules, strict=True):
        assert (again.id, again.antecedent, again.consequent) == (rule.id, rule.antecedent, rule.consequent)
        for measure in MEASURES:  # a workbook has 16 digits
            assert getattr(again, measure) == pytest.approx(getattr(rule, measure), rel=1e-15)


def test_no_clock_time_goes_in():
    archive = zipfile.ZipFile(io.BytesIO(workbook(pl.DataFrame({"a": [1]}))))
    assert {entry.date_time[0] for entry in archive.infolist()} == {1980}
    assert archive.read("docProps/core.xml").count(b"1980-01-01T") == 2


@pytest.mark.parametrize("column", [pl.zeros(MAX_ROWS + 1, eager=True), pl.Series(["x" * (MAX_TEXT + 1)])])
def test_what_a_sheet_cannot_hold_is_refused_not_cut(column, tmp_path):
    with pytest.raises(UsageError, match="at most"):
        write_table([column.to_frame()], tmp_path / "big.xlsx")
    assert list(tmp_path.iterdir()) == []
