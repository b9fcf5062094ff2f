"""Clocks, and the row that a measurement becomes."""

import gc
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

COMMAND = Path(sys.executable).with_name("pmml-assoc")

# A child starts with its parent's peak memory, so a small process has to stand between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float | None = None
    result: object = None


@dataclass(frozen=True)
class Row:
    """`target` is the least ratio of the peer's time to ours, and `limit` the most megabytes."""

    job: str
    workload: str
    ours: Run
    peer: str = ""
    theirs: Run | None = None
    target: float | None = None
    limit: float | None = None

    HEADER = "| job | workload | ours | MB | beside | its time | ratio | target |\n|-|-|-:|-:|-|-:|-:|-|"

    def __str__(self):
        ratio = self.theirs and self.theirs.seconds / self.ours.seconds
        goals = []
        if self.target:
            goals.append(f"{round(self.target, 2):g}x" + ("" if ratio >= self.target else " **missed**"))
        if self.limit:
            goals.append(f"{self.limit:,} MB" + ("" if self.ours.megabytes < self.limit else " **missed**"))
        cells = [
            self.job,
            self.workload,
            _duration(self.ours.seconds),
            f"{self.ours.megabytes:,.0f}" if self.ours.megabytes else "",
            self.peer,
            _duration(self.theirs.seconds) if self.theirs else "",
            f"{ratio:,.{0 if ratio >= 20 else 1 if ratio >= 2 else 2}f}x" if ratio else "",
            ", ".join(goals),
        ]
        return "| " + " | ".join(cells) + " |"


def _duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms"


def _best(once, runs, budget):
    done = [once()]
    while len(done) < runs and sum(run.seconds for run in done) < budget:
        done.append(once())
    return min(done, key=lambda run: run.seconds)


def call(function, runs=7, budget=8):
    """The best of several calls in this process, fewer once they have taken `budget` seconds."""
    results = []

    def once():
        results.clear()
        gc.collect()
        start = time.perf_counter()
        results.append(function())
        return Run(time.perf_counter() - start)

    return Run(_best(once, runs, budget).seconds, result=results[0])


def process(*command, status=0, runs=3, budget=6, env=None):
    """The best of several whole processes."""

    def once():
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
        done = subprocess.run(launch, capture_output=True, text=True, env=os.environ | (env or {}))
        code, seconds, megabytes = done.stdout.split()
        if int(code) != status:
            raise RuntimeError(f"{command} exited with {code}: {done.stderr}")
        return Run(float(seconds), float(megabytes))

    return _best(once, runs, budget)


def command(*arguments, **options):
    return process(COMMAND, *arguments, **options)


def python(code, **options):
    return process(sys.executable, "-c", code, **options)


def agree(ours, theirs):
    if ours != theirs:
        raise AssertionError(f"the answers differ: {str(ours)[:200]} against {str(theirs)[:200]}")
