"""Settings for a process that runs one command and ends. A library must not make them for its caller."""

import atexit
import gc
import os

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""Python's default is 700. Imports make many objects and almost no garbage."""


def tune_for_one_command() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or the interpreter would search every object for garbage as it ends
    # We do no linear algebra, and the threads that NumPy starts for it would spin beside the imports.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
