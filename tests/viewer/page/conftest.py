"""Pages opened in the browser. A page may log nothing and request nothing."""

import pytest
from support.pages import Tab

from fiefdom.viewer.page.render import render_page


@pytest.fixture(scope="module")
def blank(browser):
    """One tab for all tests: a new one costs a new process."""
    return browser.new_page(has_touch=True)


@pytest.fixture
def show(blank, tmp_path):
    """Opens a replay's page, or a page's text, with a hash."""
    complaints, opened = [], []
    listeners = {
        "console": lambda message: complaints.append(message.text),
        "pageerror": lambda error: complaints.append(error.stack),
        "request": lambda request: request.url in opened or complaints.append(request.url),
    }

    def open_page(replay, address="", size=(1280, 760)):
        path = tmp_path / f"{len(opened)}.html"
        path.write_text(replay if isinstance(replay, str) else render_page(replay), "utf-8")
        opened.append(path.as_uri())
        blank.set_viewport_size({"width": size[0], "height": size[1]})
        blank.goto(f"{path.as_uri()}#{address}")
        return Tab(blank, complaints)

    for event, listener in listeners.items():
        blank.on(event, listener)
    yield open_page
    for event, listener in listeners.items():
        blank.remove_listener(event, listener)
    assert complaints == []
