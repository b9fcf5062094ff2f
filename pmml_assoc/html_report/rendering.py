"""`write_html`: the audit page, as one file that needs nothing else."""

from __future__ import annotations

from collections.abc import Callable
from importlib.resources import files
from typing import Any

from .. import __version__
from ..data.loading import Data
from ..errors import UsageError
from ..pmml.reading.document import ModelLike
from ..reports import Report
from ..runtime.files import Writable, output, refuse_overwrite
from ..wording import plural
from .audit import run_audit
from .page_data import page_data


def write_html(
    model: ModelLike,
    target: Writable,
    *,
    data: Data | None = None,
    tolerance: float | None = None,
    name: str | None = None,
    **reading: Any,
) -> Report:
    """Write an audit of a model as a self-contained page, and return the findings on it.

    The findings are those of `validate` and, given `data`, those of `verify`. The other keywords mean what
    they do in `verify`.
    """
    render = _renderer()
    audit = run_audit(model, data, name, tolerance, **reading)
    for checked in (audit.model_file, *audit.data_files):
        if checked.source:
            refuse_overwrite(target, checked.role, checked.source.content)
    page = render(audit=audit, shown=page_data(audit.model, audit.recount))
    with output(target) as file:
        file.write(page.encode(errors="backslashreplace"))  # a file's name may not be Unicode
    return audit.findings


def _renderer() -> Callable[..., str]:
    """The function that fills in the page's template. Raises if the libraries for it are missing."""
    try:
        import jinja2
        from plotly.offline import get_plotlyjs  # type: ignore[import-untyped]
    except ImportError as error:
        raise UsageError(
            f"the audit page needs {error.name}, from the extra 'report': "
            "in a checkout of pmml-assoc, run pip install '.[report]'"
        ) from error

    def asset(name: str) -> str:
        return (files(__package__) / "assets" / name).read_text("utf-8")

    templates = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    templates.filters["grouped"] = "{:,}".format
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    helpers = {"asset": asset, "plotly": get_plotlyjs, "plural": plural, "version": __version__}
    return templates.from_string(asset("page.html"), helpers).render
