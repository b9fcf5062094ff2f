import io
import tempfile
from pathlib import Path

import pandas as pd

from pmml_assoc.runtime.files import Input, is_file


class LikeASparkModel:
    @classmethod
    def read(cls):
        raise AssertionError


def test_paths_bytes_and_open_files_are_files():
    with tempfile.NamedTemporaryFile() as wrapped:
        assert all(map(is_file, ["a.csv", Path("a.csv"), b"a,b", io.BytesIO(), wrapped, Input.of(b"")]))


def test_other_things_with_a_read_attribute_are_not():
    assert not any(map(is_file, [pd.DataFrame({"read": [True]}), LikeASparkModel(), [["read"]]]))
