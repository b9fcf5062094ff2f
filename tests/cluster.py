"""Real Spark with executors in processes of their own, for tests and benchmarks."""

import os
import sys
import tempfile
from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def cluster(settings):
    """A session on two executors, all on loopback. Its JVMs have ended when the block has."""
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

    local = {
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
    }
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, local):
        own = {"spark.ui.enabled": False, "spark.ui.showConsoleProgress": False, "spark.log.level": "ERROR"}
        own |= {"spark.sql.warehouse.dir": folder, "spark.sql.shuffle.partitions": 4}
        session = (
            SparkSession.builder.master("local-cluster[2,1,1024]").config(map=own | settings).getOrCreate()
        )
        try:
            yield session
        finally:
            gateway = SparkContext._gateway
            session.stop()
            gateway.shutdown()
            gateway.proc.stdin.close()  # the JVM's cue to exit
            gateway.proc.wait()
            SparkContext._gateway = SparkContext._jvm = None
