import time

import pytest

from pmml_assoc import wording
from pmml_assoc.runtime import progress
from pmml_assoc.runtime.threads import in_parallel, spread


def test_workers_spell_options_as_their_caller_does():
    token = wording.option_spelling.set(lambda name, value: f"--{name}")
    try:
        assert list(in_parallel(wording.option, ["top", "drop"] * 20)) == ["--top", "--drop"] * 20
    finally:
        wording.option_spelling.reset(token)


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
