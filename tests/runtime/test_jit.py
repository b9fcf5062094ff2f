import os
import subprocess
import sys
import time

import numpy as np
import pytest

from pmml_assoc import measures
from pmml_assoc.runtime import progress
from pmml_assoc.runtime.jit import kernel, popcount, sized
from pmml_assoc.runtime.threads import spread


@kernel
def ones(words):
    total = 0
    for word in words:
        total += popcount(word)
    return total


@kernel
def density(words):
    return measures.support(ones(words), 0, 0, 64 * len(words))


def test_kernels_call_kernels_and_formulas(both_ways):
    assert sized(density, 1)(np.array([2**64 - 1, 0, 2**63, 7], np.uint64)) == 68 / 256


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


def test_spread_keeps_order_and_reports_progress():
    heard = []
    token = progress.listener.set(lambda *news: heard.append(news))
    assert spread("Adding", lambda *ends: sum(range(*ends)), [0, 3, 4, 6]) == [3, 3, 9]
    progress.listener.reset(token)
    assert heard == [("Adding", 3, 6), ("Adding", 4, 6), ("Adding", 6, 6)]


def test_an_interruption_drops_the_remaining_slices():
    started = []

    def work(start, stop):
        started.append(start)
        if stop == 1:
            raise KeyboardInterrupt
        time.sleep(0.01)

    with pytest.raises(KeyboardInterrupt):
        spread("Waiting", work, range(5000))
    assert len(started) < 4000
