"""The real programs that consume PMML, as oracles for tests and as rivals for benchmarks.

A `source` is a path or the bytes of a file. A `record` maps field names to values; a transactional
model takes the basket as a list in its item field. A peer that refuses something raises `PeerError`.
"""

import faulthandler
import importlib.util
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from tests.support import need, need_module

_JARS = {"jpmml_evaluator": "dependencies", "pypmml": "jars"}


class PeerError(Exception):
    pass


class _Java:
    """A process has one JVM, so it starts with the jars of every peer that is installed."""

    package: str

    def __init__(self):
        need(importlib.util.find_spec(self.package), f"the package {self.package}")
        need(shutil.which("java") or os.environ.get("JAVA_HOME"), "Java")
        self.jpype = need_module("jpype")
        if not self.jpype.isJVMStarted():
            specs = {folder: importlib.util.find_spec(package) for package, folder in _JARS.items()}
            jars = [str(Path(spec.origin).parent / folder / "*") for folder, spec in specs.items() if spec]
            faulthandler.disable()  # the JVM uses for its own ends the signals that this listens for
            self.jpype.startJVM("-XX:MaxRAMPercentage=50", classpath=jars, convertStrings=True)
        self.java = self.jpype.JClass

    @contextmanager
    def refusals(self):
        try:
            yield
        except self.jpype.JException as error:
            raise PeerError(str(error.toString())) from None

    def stream(self, source):
        if isinstance(source, bytes):
            return self.java("java.io.ByteArrayInputStream")(source)
        return self.java("java.io.BufferedInputStream")(self.java("java.io.FileInputStream")(str(source)))

    def to_java(self, record):
        arguments = self.java("java.util.LinkedHashMap")()
        for name, value in record.items():
            is_basket = isinstance(value, list | tuple | set)
            arguments.put(name, self.java("java.util.ArrayList")(list(value)) if is_basket else value)
        return arguments

    def to_python(self, value):
        if isinstance(value, self.java("java.util.Collection") | self.jpype.JArray):
            return [self.to_python(member) for member in value]
        return float(value) if isinstance(value, float) else value


class Jpmml(_Java):
    """JPMML-Evaluator."""

    package = "jpmml_evaluator"

    def load(self, source):
        """An evaluator, built with JPMML's default checks."""
        with self.refusals(), self.stream(source) as stream:
            return self.java("org.jpmml.evaluator.LoadingModelEvaluatorBuilder")().load(stream).build()

    def evaluate(self, evaluator, record):
        """The value of each OutputField."""
        with self.refusals():
            results = evaluator.evaluate(self.to_java(record))
            names = [field.getName() for field in evaluator.getOutputFields()]
            return {name: self.to_python(results.get(name)) for name in names}

    def verify(self, evaluator):
        """Replays the ModelVerification."""
        with self.refusals():
            evaluator.verify()


class Pmml4s(_Java):
    """PMML4S, the engine of pypmml."""

    package = "pypmml"
    _groups = count()

    def load(self, source):
        with self.refusals(), self.stream(source) as stream:
            return self.java("org.pmml4s.model.Model").fromInputStream(stream)

    def evaluate(self, model, record):
        """The value of each OutputField. PMML4S takes a basket as rows that share a group value."""
        rows = [record]
        for name, value in record.items():
            if isinstance(value, list | tuple | set):
                group = {field: str(next(self._groups)) for field in model.inputNames() if field != name}
                rows = [group | {name: item} for item in value or [None]]
        with self.refusals():
            results = [model.predict(self.to_java(row)) for row in rows][-1]
            return {name: self.to_python(value) for name, value in results.items()}

    def to_python(self, value):
        if isinstance(value, self.java("scala.collection.Iterable")):
            value = self.java("scala.jdk.javaapi.CollectionConverters").asJavaCollection(value)
        return super().to_python(value)


class Arules:
    """R's arules, through the Rscript that RSCRIPT names or else the one on PATH."""

    _READ = """
        spelt <- function(sets) vapply(as(sets, "list"), function(items) paste(
            vapply(enc2utf8(items), function(item) paste(c("x", charToRaw(item)), collapse = ""), ""),
            collapse = " "), "")
        for (file in args) {
            cat("file\n")
            tryCatch({
                found <- suppressWarnings(read.PMML(file))
                sides <- if (is(found, "rules")) list(antecedent = lhs(found), consequent = rhs(found))
                         else list(items = items(found))
                numbers <- lapply(quality(found), function(x) sprintf("%.17g", as.numeric(x)))
                write.table(data.frame(c(lapply(sides, spelt), numbers)), sep = "\t", quote = FALSE,
                            row.names = FALSE)
            }, error = function(error) cat("\nerror", conditionMessage(error), "\n"))
        }
    """

    def __init__(self):
        self.rscript = shutil.which(os.environ.get("RSCRIPT", "Rscript"))
        need(self.rscript, "R with the packages arules and XML (set RSCRIPT)")
        installed = (
            'quit(status = system.file(package = "arules") == "" || system.file(package = "XML") == "")'
        )
        need(subprocess.run([self.rscript, "-e", installed]).returncode == 0, "R's arules and XML")

    def run(self, script, *args):
        """What a script prints. It finds arules loaded and its arguments in `args`."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "script.R")
            path.write_text(
                f"suppressMessages(library(arules))\nargs <- commandArgs(TRUE)\n{script}", "utf-8"
            )
            command, utf8 = [self.rscript, path, *map(str, args)], os.environ | {"LC_ALL": "C.UTF-8"}
            done = subprocess.run(command, capture_output=True, encoding="utf-8", env=utf8)
        if done.returncode:
            raise PeerError(done.stderr)
        return done.stdout

    def read_all(self, paths):
        """For each file, a dict per rule or itemset as `read.PMML` sees it, or a PeerError. R starts once."""
        return [self._table(text) for text in ("\n" + self.run(self._READ, *paths)).split("\nfile")[1:]]

    def read(self, path):
        (rows,) = self.read_all([path])
        if isinstance(rows, PeerError):
            raise rows
        return rows

    @staticmethod
    def _table(text):
        def value(name, cell):
            if name in ("antecedent", "consequent", "items"):
                return {bytes.fromhex(item[1:]).decode() for item in cell.split()}
            return None if cell == "NA" else float(cell)

        if "\nerror " in text:
            return PeerError(text.strip())
        header, *rows = (line.split("\t") for line in text.strip("\n").split("\n"))
        return [{name: value(name, cell) for name, cell in zip(header, row, strict=True)} for row in rows]
