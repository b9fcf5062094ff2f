import os
import subprocess
import sys

import numpy as np
import pytest

from pmml_assoc.runtime.jit import force, kernel, popcount, sized


@kernel
def ones(words):
    total = 0
    for word in words:
        total += popcount(word)
    return total


@kernel
def density(words):
    return ones(words) / (64 * len(words))


def test_kernels_call_kernels(both_ways):
    assert sized(density, 1)(np.array([2**64 - 1, 0, 2**63, 7], np.uint64)) == 68 / 256


def test_forcing_overrides_the_size_and_leaves_nothing_behind():
    with force(compiled=True):
        assert sized(ones, 1).py_func is ones
    with force(compiled=False):
        assert sized(ones, 1e9) is ones
    assert sized(ones, 1) is ones


SCRIPT = """
import sys
from pmml_assoc.runtime.jit import kernel, sized

@kernel
def double(x):
    return 2 * x

assert sized(double, 10)(2) == 4 and "numba" not in sys.modules
assert sized(double, 1e9)(3) == 6 and "numba" in sys.modules
assert sized(double, 10) is sized(double, 1e9) is not double
"""


def test_only_large_jobs_compile_and_need_nowhere_to_cache(tmp_path):
    (tmp_path / "job.py").write_text(SCRIPT)
    blocked = tmp_path / "__pycache__"
    blocked.touch()  # a file where each cache folder would go stops root too
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    subprocess.run([sys.executable, tmp_path / "job.py"], env=os.environ | folders, check=True)


@pytest.mark.parametrize("damaged", ["*.nbi", "*.nbc"])
def test_a_damaged_or_unwritable_cache_just_compiles(tmp_path, damaged):
    def run():
        variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        subprocess.run([sys.executable, tmp_path / "job.py"], env=variables, check=True)

    (tmp_path / "job.py").write_text(SCRIPT)
    run()
    (file,) = tmp_path.rglob(damaged)
    file.write_bytes(b"")
    run()
    assert file.stat().st_size  # mended for the next run
    file.unlink()
    file.mkdir()  # not even root can write to it now
    run()
