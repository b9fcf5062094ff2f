"""python -m benchmarks [JOB]...: prints a Markdown table. Run it on a machine that is doing nothing else."""

import sys

from . import baskets, files, spark
from .timing import Row

JOBS = {
    job.__name__: job
    for job in (
        *(files.read, files.validate, files.write, files.objects, files.start),
        *(baskets.small, baskets.load, baskets.fill, baskets.large, baskets.recommend, baskets.mine),
        spark.spark,
    )
}

if unknown := set(sys.argv[1:]) - set(JOBS):
    sys.exit(f"no job named {', '.join(sorted(unknown))}; there are {', '.join(JOBS)}")
print(Row.HEADER)
for name in sys.argv[1:] or JOBS:
    for row in JOBS[name]():
        print(row, flush=True)
