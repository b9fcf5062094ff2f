"""`write`: a document to a file, with what `validate` would say of it."""

from __future__ import annotations

from .errors import UsageError
from .pmml.schema.versions import Version
from .pmml.writing.document import BuiltDocument, Models, build_document
from .reports import Report
from .rule_tables.writing import refuse_model_as_target, table_format
from .runtime.files import Writable, output
from .validation.model_checks import model_findings


def write(
    model: Models, target: Writable, *, version: Version | None = None, name: str | None = None
) -> Report:
    """Write PMML that has passed its schema. On any failure, a file already at `target` is untouched.

    Args:
        model: A model or its file, which is written with the other models of its document.
            Or a list of them, for a document of exactly those.
        target: A path or a binary file. A path that ends in `.gz` is gzipped.
        version: The PMML version, such as "4.3". By default a model read from 4.1 or later keeps its
            version, and any other is written as 4.4.
        name: Which model to take from a file that has several.

    Returns:
        What was mended or changed on the way, and the errors and warnings that `validate` would give.
        A model whose numbers contradict each other is written all the same, and its report fails.

    >>> from io import BytesIO
    >>> from pmml_assoc import AssociationModel, AssociationRule
    >>> model = AssociationModel([AssociationRule(["tea"], ["milk"], 0.5, 1.0)], number_of_transactions=4)
    >>> write(model, BytesIO())
    <Report passed: 0 errors, 0 warnings>
    """
    refuse_model_as_target(target)
    if format := table_format(target):
        raise UsageError(f"write gives PMML, and {target} names a {format} table: use write_rules")
    document = build_document(model, version, name, check=model_findings)
    save(document, target)
    return Report([document.changes, document.findings])


def save(document: BuiltDocument, target: Writable) -> None:
    with output(target) as file:
        file.writelines(document.chunks)
