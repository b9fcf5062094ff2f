"""Jobs on PMML files alone."""

import importlib.util
import io
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

import xmlschema
from lxml import etree
from nyoka import PMML44

import pmml_assoc
from pmml_assoc.pmml.schema.check import first_error
from tests.peers import Jpmml, Pmml4s
from tests.support import CORPUS

from .timing import Row, Run, agree, call, command, process, python
from .workloads import SCRATCH, SHAPES, model, shaped

XSD = CORPUS / "xsd" / "pmml-4-4.xsd"
SIZES = ("1k", "100k", "1M")
jpmml, pmml4s = cache(Jpmml), cache(Pmml4s)


def _models(shapes=SHAPES):
    yield from ((f"{size} rules", model("retail", size)) for size in SIZES)
    yield from ((f"100k, {shape}", shaped(shape)) for shape in shapes)


def read():
    for name, path in _models():
        theirs = call(lambda: len(pmml4s().load(path).associationRules()), runs=5, budget=10)
        ours = call(lambda: len(pmml_assoc.read(path).rules))
        agree(ours.result, theirs.result)
        peak = python(f"import pmml_assoc; pmml_assoc.read({str(path)!r})", runs=1).megabytes
        target = {"1k rules": 2, "100k rules": 3, "1M rules": 3}.get(name)
        limit = 400 if name == "1M rules" else None
        yield Row("read", name, replace(ours, megabytes=peak), "PMML4S", theirs, target, limit)


def validate():
    for name, path in _models(["an Extension on every rule", "long itemsets", "every rule wrong"]):
        ours = call(lambda: pmml_assoc.validate(path).ok)
        agree(ours.result, "wrong" not in name)
        target = 1 / 1.3 if name in ("100k rules", "1M rules") else None
        yield Row("validate", name, ours, "our read", call(lambda: pmml_assoc.read(path)), target)
        if name == "100k rules":
            schema = xmlschema.XMLSchema(XSD)
            theirs = call(lambda: schema.is_valid(path), runs=1)
            agree(ours.result, theirs.result)
            yield Row("validate", name, ours, "xmlschema", theirs, 20)
        if name in ("100k rules", "1M rules", "100k, every rule wrong"):
            yield Row("`validate`", name, command("validate", path, status=int("wrong" in name), runs=1))


def write():
    out, schema = SCRATCH / "model.pmml", etree.XMLSchema(file=XSD)
    for size in SIZES:
        path = model("retail", size)
        loaded = pmml_assoc.read(path)
        ours = call(lambda: pmml_assoc.write(loaded, out))
        check = call(lambda: first_error(lambda: out.open("rb"), schema))
        agree((check.result, pmml_assoc.read(out)), (None, loaded))
        java = jpmml().java
        tree = java("org.jpmml.model.PMMLUtil").unmarshal(jpmml().stream(path))

        def marshal():
            with java("java.io.BufferedOutputStream")(java("java.io.FileOutputStream")(str(out))) as stream:
                java("org.jpmml.model.PMMLUtil").marshal(tree, stream)

        theirs = Run(call(marshal).seconds + check.seconds)
        yield Row("write", f"{size} rules", ours, "JPMML + libxml2", theirs, 1 if size == "1k" else 1.5)
        if size != "1M":
            parsed = PMML44.parse(str(path), silence=True)
            theirs = call(lambda: parsed.export(io.StringIO(), 0))
            yield Row(
                "write", f"{size} rules", ours, "nyoka, unvalidated", theirs, None if size == "1k" else 3
            )
        yield Row("`convert`", f"{size} rules", command("convert", path, "-o", out, runs=1))


def objects():
    path = model("retail", "100k")
    reading = call(lambda: pmml_assoc.read(path))
    loop = call(lambda: sum(len(rule.antecedent.items) for rule in reading.result.rules))
    yield Row("loop over rules", "100k rules", loop, "our read", reading, 1)
    listed = call(lambda: list(reading.result.rules))
    yield Row("keep them in a list", "100k rules", listed, "our read", reading)
    build = call(lambda: pmml_assoc.AssociationModel(listed.result))
    agree(build.result.rules, listed.result)
    yield Row("build from dataclasses", "100k rules", build, "our read", reading, 1)
    both = Run(2 * reading.seconds)
    ours = call(lambda: pmml_assoc.diff(path, shaped("long text ids")).ok)
    agree(ours.result, True)
    yield Row("diff", "100k rules, new ids", ours, "two reads", both)
    yield Row("`diff`", "100k, every rule wrong", command("diff", path, shaped("every rule wrong"), status=1))
    yield Row("`show --format csv`", "100k rules", command("show", path, "--format", "csv"))
    yield Row("`show`", "100k rules", command("show", path))
    for size in SIZES[1:]:
        yield Row(
            "`report`",
            f"{size} rules",
            command("report", model("retail", size), "-o", SCRATCH / "page.html", runs=1),
        )


_LOAD = """
public class Load {
    public static void main(String[] args) throws Exception {
        new org.jpmml.evaluator.LoadingModelEvaluatorBuilder().load(new java.io.File(args[0])).build();
    }
}
"""


def start():
    """Whole processes on a small file."""
    jars = Path(importlib.util.find_spec("jpmml_evaluator").origin).parent / "dependencies" / "*"
    (SCRATCH / "Load.java").write_text(_LOAD)
    subprocess.run(["javac", "-proc:none", "-cp", jars, SCRATCH / "Load.java"], check=True)
    path = model("retail", "1k")
    theirs = process("java", "-cp", f"{jars}:{SCRATCH}", "Load", path)
    for name in ("validate", "show"):
        yield Row(f"`{name}`", "1k rules", command(name, path, runs=5), "JPMML's load", theirs, 2)
    yield Row("`--help`", "", command("--help", runs=9), "importing click", python("import click", runs=9))
