"""`write_html`: the audit page, as one file that needs nothing else."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable
from importlib.resources import files
from typing import Unpack

from .. import __version__
from ..data.loading import Data
from ..data.options import ReadingOptions
from ..errors import UsageError
from ..pmml.reading.document import ModelLike
from ..reports import Report
from ..runtime.files import Writable, output, refuse_overwrite
from ..runtime.forks import require_polars
from ..wording import option, plural
from .audit import Checks, run_audit
from .formulas import formulas_module
from .page_data import page_data

_ASSETS = files(__package__) / "assets"


def write_html(
    model: ModelLike,
    target: Writable,
    *,
    data: Data | None = None,
    complete: bool = False,
    held_out: bool = False,
    tolerance: float | None = None,
    name: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> Report:
    """Write an audit of a model as a self-contained page, and return the findings on it.

    The findings are those of `validate` and, given data, those of `verify` or of `evaluate`.

    Args:
        model: A model, or its file.
        target: The path of the page, or a binary stream.
        data: The transactions that the model was mined from, unless `held_out` is set.
        complete: Also check that no rule is missing, as `verify` does.
        held_out: The model has not seen `data`. Show how it fares there, and leave its numbers unchecked.
        tolerance: How far a stored number may be from the exact one, as in `verify`.
        name: Which of a file's models.
        reading: The options of `read_transactions`.

    >>> from io import BytesIO
    >>> write_html("fixtures/vendor.pmml", BytesIO(), data="fixtures/sales.csv").only("error").codes
    {'wrong-lift'}
    """
    require_polars()
    render = _renderer()
    audit = run_audit(model, data, name, Checks(tolerance, complete, held_out), **reading)
    for checked in (audit.model_file, *audit.data_files):
        if checked.source:
            refuse_overwrite(target, checked.role, checked.source.content)
    page = render(audit=audit, shown=page_data(audit))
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

    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters["grouped"] = "{:,}".format
    templates.filters["percent"] = "{:.1%}".format
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    templates.globals.update(asset=_asset, import_map=_import_map, plotly=get_plotlyjs)
    templates.globals.update(option=option, plural=plural, version=__version__)
    return templates.get_template("page.html").render


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text("utf-8")


def _import_map() -> dict[str, dict[str, str]]:
    """Each script under its name, as an address that holds it. So they import each other within one file."""
    names = sorted(asset.name for asset in _ASSETS.iterdir() if asset.name.endswith(".js"))
    scripts = {name: _asset(name) for name in names} | {"formulas.js": formulas_module()}
    start = "data:text/javascript;base64,"
    return {"imports": {name: start + b64encode(text.encode()).decode() for name, text in scripts.items()}}
