import shutil
import threading

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from autograder.site.app import create_app
from tests.autograder.site.small_class import TOKEN, Browser, make_class
from tests.support.browser import open_page

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    return make_class(tmp_path_factory.mktemp("class"))


@pytest.fixture
def folder(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "class")


@pytest.fixture
def app(folder):
    return create_app(folder, TOKEN)


@pytest.fixture
def ann(app):
    return Browser(app, "TA Ann")


@pytest.fixture
def bo(app):
    return Browser(app, "TA Bo")


@pytest.fixture(scope="module")
def tab():
    with open_page() as page:
        page.on("dialog", lambda dialog: dialog.accept())  # on leaving with unsaved changes
        yield page


@pytest.fixture
def site(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


@pytest.fixture
def page(tab, site):
    """The first unmarked answer, as a TA sees it who has just given their name."""
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    tab.context.clear_cookies()
    tab.set_viewport_size({"width": 1366, "height": 700})
    tab.emulate_media(media="screen", color_scheme="light")
    tab.goto(f"{site}/mark/why?token={TOKEN}")
    expect(tab.get_by_label("Your name", exact=True)).to_be_focused()
    tab.keyboard.type("TA Cy\n")
    expect(tab.locator("#whose")).to_contain_text("2 blank")
    yield tab
    tab.goto("about:blank")
    assert errors == []
