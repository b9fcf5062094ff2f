"""What a PMML document says about itself."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date

from .. import __version__
from ..errors import ModelError
from .arguments import as_text
from .converted import Converted, frozen_dataclass


@frozen_dataclass(slots=True)
class Application:
    """The program that made a model.

    Args:
        name: The program's name.
        version: Its version, as text.

    >>> Application("Till", "2.1").name
    'Till'
    """

    name: str
    version: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", as_text("an application's name", self.name))
        if self.version is not None:
            object.__setattr__(self, "version", as_text("an application's version", self.version))


THIS_APPLICATION = Application("pmml-assoc", __version__)


@frozen_dataclass(slots=True, init=False)
class Header:
    """Who made a model, and what it is for.

    Args:
        copyright: Who owns the model.
        description: What it is for.
        model_version: The version of the model, not of PMML.
        application: The program that made it, or just its name. The default is this library.
        annotations: Remarks on the model's history, oldest first.
        timestamp: When it was made. A date or a datetime becomes ISO 8601 text. None is ever made up.

    >>> Header(copyright="Corner Shop", timestamp=date(2026, 3, 1)).timestamp
    '2026-03-01'
    """

    copyright: str | None
    description: str | None
    model_version: Converted[str | None, str | int | None]
    application: Converted[Application | None, Application | str | None]
    annotations: Converted[tuple[str, ...], Iterable[str]]
    timestamp: Converted[str | None, str | date | None]

    def __init__(
        self,
        *,
        copyright: str | None = None,
        description: str | None = None,
        model_version: str | int | None = None,
        application: Application | str | None = THIS_APPLICATION,
        annotations: Iterable[str] = (),
        timestamp: str | date | None = None,
    ) -> None:
        texts = {
            "copyright": copyright,
            "description": description,
            "model_version": model_version,
            "timestamp": timestamp.isoformat() if isinstance(timestamp, date) else timestamp,
        }
        for name, text in texts.items():
            object.__setattr__(self, name, None if text is None else as_text(f"a header's {name}", text))
        if isinstance(application, Mapping):  # as dataclasses.asdict gives it
            application = Application(**application)
        if not isinstance(application, Application | None):
            application = Application(application)
        object.__setattr__(self, "application", application)
        if isinstance(annotations, str) or not isinstance(annotations, Iterable):
            raise ModelError(f"expected a list of annotations: write [{annotations!r}], not {annotations!r}")
        object.__setattr__(self, "annotations", tuple(as_text("an annotation", text) for text in annotations))


def as_header(header: Header | None) -> Header:
    if not isinstance(header, Header | None):
        raise ModelError(f"header must be a Header, not {type(header).__name__}")
    return header or Header()


def noting(header: Header, action: str) -> Header:
    """Another program's header, with an annotation that says what this library did to the model.

    >>> noting(Header(application="Till"), "recomputed the numbers").annotations[0].endswith("the numbers.")
    True
    """
    annotation = f"{THIS_APPLICATION.name} {THIS_APPLICATION.version} {action}."
    is_ours = header.application is not None and header.application.name == THIS_APPLICATION.name
    if is_ours or annotation in header.annotations:
        return header
    return replace(header, annotations=(*header.annotations, annotation))
