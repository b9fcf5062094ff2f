"""The programs in docs/recommending.md and docs/consumers.md, each run as a user would run it."""

import importlib.util
import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import pytest

from pmml_assoc import ItemRecommender, Recommender, mine, write
from tests.examples import run_examples
from tests.support import FIXTURES, ROOT, need

SERVICE = (ROOT / "docs/recommending.md").read_text(encoding="utf-8")
CONSUMERS = (ROOT / "docs/consumers.md").read_text(encoding="utf-8")
PROGRAMS = dict(re.findall(r"^```\w+ (\S+)\n(.*?)^```", SERVICE + CONSUMERS, re.MULTILINE | re.DOTALL))
PRODUCTS = [f"product {number}" for number in range(12)]


def folder_of(package):
    spec = importlib.util.find_spec(package)
    need(spec, f"the package {package}")
    return Path(spec.origin).parent


@pytest.mark.parametrize("program", sorted(PROGRAMS.keys() - {"app.py"}))
def test_other_programs_give_our_best_rule(program, run, tmp_path, monkeypatch):
    need(shutil.which("javac" if program.endswith(".java") else "java"), "a Java development kit")
    is_jpmml = "jpmml" in program.lower()
    jars = folder_of("jpmml_evaluator") / "dependencies" if is_jpmml else folder_of("pypmml") / "jars"
    run_examples(CONSUMERS, "consumers.md", run, tmp_path, monkeypatch)
    Path(program).write_text(PROGRAMS[program])
    launcher = ["java", "-cp", jars / "*"] if program.endswith(".java") else [sys.executable]
    printed = subprocess.run([*launcher, program], stdout=subprocess.PIPE, text=True, check=True, timeout=120)
    best = Recommender(FIXTURES / "shop.pmml").recommend(["butter", "jam"])[0]
    assert printed.stdout.split() == [best.id, str(best.confidence)]


def mined(seed):
    pick = random.Random(seed)
    model = mine([pick.sample(PRODUCTS, 5) for _ in range(200)], min_support=0.02, min_confidence=0.4)
    assert len(model.rules) > 200  # enough for the search to be compiled
    return model


@contextmanager
def gunicorn(folder):
    """Two workers of three threads each, on a loopback port that is ours. Gives the port."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        options = ["--preload", "--workers=2", "--threads=3", f"--bind=fd://{listener.fileno()}"]
        options += ["--access-logfile=access.log", "--access-logformat=%(p)s", "--graceful-timeout=5"]
        own_home = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR"], str(folder))  # for its control socket
        command = [sys.executable, "-m", "gunicorn", *options, "app:app"]
        server = subprocess.Popen(
            command, cwd=folder, pass_fds=[listener.fileno()], env=os.environ | own_home
        )
        try:
            yield listener.getsockname()[1]
        finally:
            server.terminate()
            server.wait(30)


def ask(port, basket, exclude):
    connection = HTTPConnection("127.0.0.1", port, timeout=90)
    try:
        connection.request("GET", "/recommend?" + urlencode({"item": basket, "exclude": exclude}, doseq=True))
        return [(each["name"], each["fallback"]) for each in json.load(connection.getresponse())["items"]]
    finally:
        connection.close()


def serial_answers(model, requests):
    recommender = ItemRecommender(model, top=5, fallback=True)
    return [
        [(each.name, each.is_fallback) for each in recommender.recommend(basket, exclude=exclude)]
        for basket, exclude in requests
    ]


def test_a_forking_server_reloads_under_load_and_gives_the_serial_answers(tmp_path):
    folder_of("flask"), folder_of("gunicorn")
    pick = random.Random(0)
    requests = [(pick.sample(PRODUCTS, number % 4), pick.sample(PRODUCTS, 2)) for number in range(60)]
    old_model, new_model = mined(1), mined(2)
    old, new = serial_answers(old_model, requests), serial_answers(new_model, requests)
    assert sum(before != after for before, after in zip(old, new, strict=True)) > 50
    (tmp_path / "app.py").write_text(PROGRAMS["app.py"])
    write(old_model, tmp_path / "model.pmml")

    with gunicorn(tmp_path) as port, ThreadPoolExecutor(6) as clients:

        def answers():
            return clients.map(lambda request: ask(port, *request), requests)

        assert list(answers()) == old
        under_way = answers()
        write(new_model, tmp_path / "model.pmml")
        all_new_in_a_row = 0
        for _ in range(400):
            found = list(under_way)
            assert all(answer in either for answer, *either in zip(found, old, new, strict=True))
            all_new_in_a_row = all_new_in_a_row + 1 if found == new else 0
            if all_new_in_a_row == 5:
                break
            time.sleep(0.2)
            under_way = answers()
        assert all_new_in_a_row == 5
    assert len(set((tmp_path / "access.log").read_text().split())) == 2  # both answered, and neither died
