import threading

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from autograder.gradebook import open_record
from autograder.site.report import write_report
from tests.autograder.classroom.sheets import command, type_in
from tests.autograder.site.small_class import TOKEN, standing
from tests.support.browser import needs_chromium, open_page, screenshot

pytestmark = [needs_chromium, pytest.mark.slow]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def tab():
    with open_page() as page:
        yield page


@pytest.fixture
def site(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


@pytest.fixture
def page(tab, site):
    """On the first unmarked answer, as a TA who has just given their name."""
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    tab.context.clear_cookies()
    tab.goto(f"{site}/mark/why?token={TOKEN}")
    expect(tab.get_by_label("Your name", exact=True)).to_be_focused()
    tab.keyboard.type("TA Cy\n")
    expect(tab.locator("#whose")).to_contain_text("2 blank")
    yield tab
    tab.goto("about:blank")
    assert errors == []


def press(page, keys, until):
    """As fast as they can be pressed. `until` is what the mark's heading comes to say."""
    for key in keys.split():
        page.keyboard.press(key)
    expect(page.locator(".panel > header")).to_have_text(until)


def on_screen(page, folder):
    """The mark that the record has for the answer on the screen."""
    return standing(folder, f"S{page.url.rpartition('-')[2]}").answers["why"]


def test_a_typed_number_replaces_the_last_one_and_may_have_a_decimal_comma(page, folder):
    press(page, "0 n a", "5 / 5 ✓ Saved")
    press(page, "p - 1 Enter", "4 / 5 ✓ Saved")
    press(page, "p - 0 , 5 Enter", "4.5 / 5 ✓ Saved")
    press(page, "p 4 o Enter", "4.5 / 5 ✓ Saved")
    expect(page.locator("#toast")).to_contain_text("Not saved")
    expect(page.locator("#adjustment")).to_have_value("-0.5")
    page.get_by_label("Edit item 1").press("Enter")
    page.get_by_label("Points", exact=True).fill("2,5")
    press(page, "Enter", "4 / 5 Marked by TA Cy")
    assert on_screen(page, folder).points == 4


def test_what_is_typed_before_the_next_answer_arrives_goes_to_that_answer(page, folder):
    press(page, "0", "0 / 5 ✓ Saved")
    held = []
    page.route("**/open", lambda route: held.append(route))
    page.keyboard.type("np2\ncAn aim")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    page.unroute("**/open")
    expect(page.locator("#comment")).to_have_value("An aim")
    press(page, "s Escape f", "2 / 5 ✓ Saved")
    expect(page.locator('[data-action="flag"]')).to_have_attribute("aria-pressed", "true")
    mark = on_screen(page, folder).mark
    assert (mark.adjustment, mark.items, mark.comment) == (2, frozenset(), "An aims")


def test_marking_by_keyboard_alone(page, folder):
    assert TOKEN not in page.url and "Lee" not in page.inner_text("main")
    press(page, "0 n 1 2 2", "3 / 5 ✓ Saved")
    assert standing(folder, "S5").points["why"] == standing(folder, "S6").points["why"] == 0
    page.keyboard.type("cSay a number.")
    press(page, "Escape p - 1 Enter", "2 / 5 ✓ Saved")
    assert on_screen(page, folder).mark.comment == "Say a number."
    press(page, "n Shift+Digit1 f a", "5 / 5 ✓ Saved")
    mark = on_screen(page, folder).mark
    assert (mark.comment, mark.flagged) == ("Say a number.", True)
    screenshot(page, "marking")
    press(page, "h u u u u", "3 / 5 ✓ Saved")
    assert on_screen(page, folder).points == 3
    expect(page.locator("#count")).to_have_text("3 of 7 marked")
    expect(page.locator("#names")).to_be_visible()
    page.get_by_label("Edit item 1").press("Enter")
    page.get_by_label("Points", exact=True).fill("2.5")
    press(page, "Enter", "2.5 / 5 Marked by TA Cy")


def test_a_failed_save_and_a_conflict_are_plain_and_lose_nothing(page, folder, bo):
    page.route("**/save", lambda route: route.abort())
    press(page, "1 n", "\N{EN DASH} / 5 Not saved")
    expect(page.locator("#toast")).to_contain_text("not saved")
    page.unroute("**/save")
    press(page, "Tab Enter", "3 / 5 ✓ Saved")

    bo.save(bo.open("stay", on_screen(page, folder).submission), adjustment=1)
    press(page, "2", "1 / 5 Not saved")
    expect(page.locator("#trouble")).to_contain_text("TA Bo")
    screenshot(page, "conflict")
    assert on_screen(page, folder).points == 1
    press(page, "Tab Enter", "5 / 5 ✓ Saved")
    assert on_screen(page, folder).points == 5


def test_ticks_replace_a_typed_mark_and_a_link_opens_its_answer(page, site, folder):
    press(page, "1 1", "\N{EN DASH} / 5 ✓ Saved")
    command("gradebook", folder)
    type_in(folder, {"Cy Oh": {"why": "1"}})
    command("gradebook", folder)
    page.goto(f"{site}/mark/why#at-3")
    expect(page.locator("#notes")).to_contain_text("typed in the gradebook")
    press(page, "1", "3 / 5 ✓ Saved")
    press(page, "u", "1 / 5 ✓ Saved")
    press(page, "2", "2 / 5 ✓ Saved")
    assert standing(folder, "S3").points["why"] == 2


def test_a_form_saves_or_says_why_not(page, site, folder):
    page.goto(f"{site}/students/3")
    page.get_by_role("button", name="Grant the extension").click()
    expect(page.locator("#extension .error")).to_contain_text("either a number of days")
    page.get_by_label("Or a new due time").fill("2026-03-09T17:00")
    page.get_by_role("button", name="Grant the extension").click()
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert standing(folder, "S3").penalty == 0


def test_pages_fit_a_phone_and_run_nothing_of_a_students(page, site, folder):
    with open_record(folder) as record:
        write_report(record, report := folder / "report.html")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    paths = ["", "students", "students/7", "questions", "questions/gap", "similar/1/2"]
    for address in [*(f"{site}/{path}" for path in [*paths, "mark/why#at-7"]), report.as_uri()]:
        page.goto(address)
        if "#" in address:
            expect(page.locator("#answer math")).to_be_visible()
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
        assert page.title() != "ran"
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 28)"
    assert all(url.startswith((site, "file:", "data:")) for url in asked)


def test_a_printed_report_has_its_rubric(tab, folder):
    with open_record(folder) as record:
        write_report(record, report := folder / "report.html")
    tab.goto(report.as_uri())
    assert "Cites a number." not in tab.inner_text("main")
    tab.emulate_media(media="print")
    assert "Cites a number." in tab.inner_text("main")
    tab.emulate_media(media="screen")
