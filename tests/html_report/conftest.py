import shutil

import pytest

import pmml_assoc
from tests.html_report.browsing import ready
from tests.support import need, need_module

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="session")
def tab():
    """One tab for all tests, since a new one takes seconds to compile the charting library."""
    playwright = need_module("playwright.sync_api")
    need(chromium := shutil.which("chromium"), "chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=OFFLINE).new_page()


@pytest.fixture
def audit(tab, tmp_path):
    """Writes a page and opens it. Any console error, dialog or request fails the test."""
    need_module("plotly")
    path, trouble = tmp_path / "audit.html", []
    listeners = {
        "console": lambda message: message.type in ("error", "warning") and trouble.append(message.text),
        "pageerror": lambda error: trouble.append(error),
        "dialog": lambda dialog: (trouble.append(dialog.message), dialog.dismiss()),
        "request": lambda request: (
            not request.url.startswith((path.as_uri(), "data:")) and trouble.append(request.url)
        ),
    }
    tab.set_viewport_size({"width": 1280, "height": 720})
    for event, listener in listeners.items():
        tab.on(event, listener)

    def opened(model, **options):
        pmml_assoc.write_html(model, path, **options)
        tab.goto("about:blank")
        tab.goto(path.as_uri())
        return ready(tab)

    yield opened
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert trouble == []
