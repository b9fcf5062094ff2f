import shutil

import pytest

import pmml_assoc
from tests.support import need, need_module

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="session")
def browser():
    playwright = need_module("playwright.sync_api")
    need(chromium := shutil.which("chromium"), "chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def audit(browser, tmp_path):
    """Writes a page and opens it. Any console error, dialog or request fails the test."""
    need_module("plotly")
    path, page, trouble = tmp_path / "audit.html", browser.new_page(), []
    page.on("console", lambda message: message.type in ("error", "warning") and trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url != path.as_uri() and trouble.append(request.url))

    def opened(model, **options):
        pmml_assoc.write_html(model, path, **options)
        page.goto(path.as_uri())
        return page

    yield opened
    page.close()
    assert trouble == []
