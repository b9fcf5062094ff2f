"""python -m benchmarks [JOB]...: prints a Markdown table. Run it on a machine that is doing nothing else."""

import subprocess
import sys

from . import baskets, evaluation, fields, files, mining, spark
from .timing import Row

JOBS = {
    job.__name__: job
    for job in (
        *(files.read, files.validate, files.write, files.objects, files.start),
        *(baskets.small, baskets.load, baskets.fill, baskets.large, baskets.recommend, mining.mine),
        *(evaluation.evaluate, fields.fields),
        spark.spark,
    )
}

if unknown := set(sys.argv[1:]) - {*JOBS, "--rows"}:
    sys.exit(f"no job named {', '.join(sorted(unknown))}; there are {', '.join(JOBS)}")
if sys.argv[1:2] == ["--rows"]:
    for row in JOBS[sys.argv[2]]():
        print(row, flush=True)
else:
    print(Row.HEADER, flush=True)
    # A process each, since a JVM that one job starts would slow the garbage collector in the next.
    for name in sys.argv[1:] or JOBS:
        subprocess.run([sys.executable, "-m", "benchmarks", "--rows", name], check=True)
