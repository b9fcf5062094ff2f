"""What an audit page reports on, from one reading of the model and one count of the data."""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from io import BufferedReader
from pathlib import Path, PurePath
from typing import Any, cast

import numpy as np

from ..auditing.comparison import Column, columns
from ..auditing.thresholds import Threshold, thresholds
from ..auditing.verification import verdict
from ..counting.model_counts import Counts
from ..data.loading import Data
from ..data.options import Options
from ..data.sources.folders import Files, open_source
from ..errors import PmmlAssocError
from ..findings import Report
from ..int_sets import Mask
from ..model import AssociationModel
from ..pmml.reading.document import Document, ModelLike
from ..pmml.reading.line_numbers import ModelLines
from ..pmml.reading.references import FATAL
from ..runtime.files import Input, Readable, file_errors
from ..validation.validator import document_findings, read_checked, validate


@dataclass(frozen=True)
class File:
    role: str
    source: Input | None
    """None for what was not given as a file."""

    @property
    def name(self) -> str | None:
        """Without its folder, which may hold a user's name."""
        return PurePath(self.source.name).name if self.source and self.source.name else None

    def sha256(self) -> str:
        assert self.source
        with file_errors("read", self.source.name), self.source.open_raw() as stream:
            return hashlib.file_digest(cast(BufferedReader, stream), "sha256").hexdigest()


@dataclass(frozen=True)
class Recount:
    counts: Counts
    report: Report
    columns: list[Column]
    thresholds: list[Threshold]
    tolerance: float | None
    holds: Mask
    """Which rules, or itemsets in a model without rules, occur in the data and meet the thresholds.

    As in fill, a threshold that the model's own numbers break cannot fail a rule.
    """

    @classmethod
    def of(cls, model: AssociationModel, counts: Counts, tolerance: float | None) -> Recount:
        bounds = list(thresholds(model, counts))
        occurs = (counts.both if model.rules else counts.itemsets) > 0
        holds = np.all([occurs, *(~bound.below for bound in bounds if not bound.never_met)], axis=0)
        report = verdict(model, counts, tolerance)
        return cls(counts, report, list(columns(model, counts, tolerance)), bounds, tolerance, holds)

    @property
    def checked(self) -> int:
        return sum(column.rows.table[column.name].count() for column in self.columns)

    @property
    def wrong(self) -> int:
        return sum(int(column.wrong.sum()) for column in self.columns)


@dataclass(frozen=True)
class Evidence:
    model: AssociationModel
    file: File
    data: list[File]
    producer: str | None
    validity: Report
    recount: Recount | None
    """None without data, and for a model so broken that it has no clear meaning."""

    @classmethod
    def of(
        cls, source: ModelLike, data: Data | None, name: str | None, tolerance: float | None, **reading: Any
    ) -> Evidence:
        model, document, validity = _validated(source, name)
        data, files = (None, []) if data is None else _with_files(data, Options.of(model, **reading))
        clear = model.origin is None or model.origin.findings.only(*FATAL).ok
        counts = Counts.of(model, data, **reading) if data is not None and clear else None
        if counts:  # the advice to verify has been taken
            validity = Report(replace(p, hint=None) if p.code == "checked" else p for p in validity.parts)
        application = None if document is None else document.root.find("Header/Application")
        return cls(
            model,
            File("Model", document.lines.source.input if document else None),
            [File("Data", file) for file in files],
            None
            if application is None
            else f"{application.get('name', '')} {application.get('version', '')}".strip(),
            validity,
            Recount.of(model, counts, tolerance) if counts else None,
        )

    @property
    def findings(self) -> Report:
        """Those of both checks, and once what both of them say."""
        said = self.validity.codes & {"antecedent-support", "bad-number", "wrong-count"}
        recounted = self.recount.report.parts if self.recount else []
        return Report([self.validity, *(part for part in recounted if part.code not in said)])


def _with_files(data: Any, options: Options) -> tuple[Any, list[Input | None]]:
    """The data in a form that can be both counted and hashed, and the files that it is made of."""
    is_path = isinstance(data, str | os.PathLike)
    if is_path and data != "-" and (os.path.isdir(data) or not os.path.exists(data)):  # noqa: PTH110, PTH112
        with file_errors("read", data):
            source = open_source(data, options)  # a folder, a glob, or a sheet of a workbook
        paths = [file.path for file in source.members] if isinstance(source, Files) else [str(source.name)]
        return data, [Input.of(path) if Path(path).is_file() else None for path in paths]
    if is_path or isinstance(data, bytes) or hasattr(type(data), "read"):
        file = Input.of(data)
        return file, [file]
    return data, [None]


def _validated(source: ModelLike, name: str | None) -> tuple[AssociationModel, Document | None, Report]:
    if not isinstance(source, AssociationModel):
        return _validated_file(source, name)
    origin = source.origin
    # Writing would mend a model, so one that is still just as its file has it is judged by that file.
    if origin and isinstance(origin.place, ModelLines):
        with suppress(PmmlAssocError, OSError):
            model, document, validity = _validated_file(
                origin.place.lines.source.input, f"#{origin.index + 1}"
            )
            if (model.changes, model) == (source.changes, source):
                return model, document, validity
    return source, None, validate(source)


def _validated_file(source: Readable | Input, name: str | None) -> tuple[AssociationModel, Document, Report]:
    document, passed = read_checked(source)
    named = document.named(name)  # unlike pick, this takes a model that is broken
    model = named[0] if len(named) == 1 else document.pick(name)
    return model, document, Report(document_findings(document, passed, None, None, name))
