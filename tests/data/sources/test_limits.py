"""Each limit on data is met in a process with little memory and time."""

import gzip
import io
import os
import re
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from pmml_assoc import read_transactions
from tests.support import need

CAPPED_READ = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (3 << 29, 3 << 29))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
import pmml_assoc
try:
    pmml_assoc.read_transactions(sys.argv[1])
except pmml_assoc.DataError as error:
    print(error)
"""


def gzipped(start, piece, megabytes):
    """Members of a gzip file are joined when it is read, so this needs no large buffer."""
    return gzip.compress(start) + gzip.compress(piece * (10**6 // len(piece))) * megabytes


def workbook(*cells):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for cell in cells:
            sheet.write(cell, "tea")
    return file.getvalue()


def inflating_workbook():
    file = io.BytesIO(workbook("A1"))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as book, book.open("xl/more.xml", "w") as member:
        for _ in range(120):
            member.write(b" " * 10**6)
    return file.getvalue()


PAST_A_LIMIT = {
    "one line in gzip": (lambda: gzipped(b"", b"a,", 1000), "inflates over 200 times"),
    "many lines in gzip": (lambda: gzipped(b"", b"a\n", 1000), "inflates over 200 times"),
    "Parquet in gzip": (lambda: gzipped(b"PAR1", b"\0", 3000), "inflates over 200 times"),
    "a long line": (lambda: gzipped("é".encode(), b"a", 3000), "limit of 16,000,000 characters"),
    "a long cell": (
        lambda: gzipped('é,"'.encode(), b"a" * 99 + b"\n", 3000),
        "limit of 16,000,000 characters",
    ),
    "a wide row": (lambda: b"a," * 10**6 + b"a\n", "limit of 1,000,000 cells"),
    "a far cell": (lambda: workbook("A1", "XFD1048576"), "row 1,048,576 and column 16,384.*20,000,000 cells"),
    "a workbook that inflates": (inflating_workbook, "inflates over 200 times"),
    "a new key on each line": (lambda: b"".join(b'{"%d":1}\n' % n for n in range(10**5)), "20,000,000 cells"),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_data_past_a_limit_is_refused_quickly(case, tmp_path):
    need(sys.platform == "linux", "Linux's limits on a process")
    content, limit = PAST_A_LIMIT[case]
    (tmp_path / "data").write_bytes(content())
    result = subprocess.run(
        [sys.executable, "-c", CAPPED_READ, tmp_path / "data"],
        capture_output=True,
        text=True,
        env=os.environ | {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"},
    )
    assert re.search(limit, result.stdout), result.stderr


def test_a_small_file_may_inflate_any_number_of_times():
    assert len(read_transactions(gzipped(b"tea\n", b"tea,jam\n", 2), layout="baskets")) == 250_001
