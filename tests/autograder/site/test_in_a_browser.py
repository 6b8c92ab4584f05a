import re

import pytest
from playwright.sync_api import expect

from autograder.gradebook import open_record
from autograder.site import feedback
from autograder.site.report import write_report
from tests.autograder.site.small_class import ESSAYS, TOKEN, grade, marks_of, resubmit
from tests.support.accessibility import serious_violations
from tests.support.browser import needs_chromium, screenshot
from tests.support.made_up import mark, result

pytestmark = [needs_chromium, pytest.mark.slow]
PAGES = ["", "students", "students/3", "students/7", "questions", "questions/gap", "predictions"]
PAGES += ["similar", "similar/1/2"]
OPEN_FOLDS = "document.querySelectorAll('details').forEach(fold => fold.open = true)"


def press(page, keys, until):
    """As fast as they can be pressed. `until` is what the mark's heading comes to say."""
    for key in keys.split():
        page.keyboard.press(key)
    expect(page.locator(".panel > header")).to_have_text(f"{until} Adjust by P")


def on_screen(page, folder):
    """Return the mark that the record has for the answer on the screen."""
    return marks_of(folder)[int(page.url.rpartition("-")[2])]


def show(page, folder, student_id):
    page.evaluate(f"location.hash = '#at-{grade(folder, student_id).answers['why'].id}'")
    expect(page.locator("#whose")).not_to_contain_text("blank")


def report_in(folder):
    with open_record(folder) as record:
        write_report(record, folder / "report.html")
    return (folder / "report.html").as_uri()


def test_a_typed_number_replaces_the_last_one_and_may_have_a_decimal_comma(page, folder):
    press(page, "0 n a", "5 / 5 ✓ Saved")
    press(page, "p - 1 Enter", "4 / 5 ✓ Saved")
    press(page, "p - 0 , 5 Enter", "4.5 / 5 ✓ Saved")
    press(page, "p 4 o Enter", "4.5 / 5 ✓ Saved")
    expect(page.locator("#toast")).to_contain_text("Not saved")
    expect(page.locator("#adjustment")).to_have_value("-0.5")
    page.get_by_label("Edit item 1").press("Enter")
    page.get_by_label("Points", exact=True).fill("2,5")
    page.keyboard.press("Enter")
    expect(page.locator("#moves")).to_contain_text("1 will lose points")
    screenshot(page, "preview")
    press(page, "Enter", "4 / 5 Marked by TA Cy")
    expect(page.locator("#rubric-notice")).to_be_visible()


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
    mark = on_screen(page, folder)
    assert (mark.adjustment, mark.items, mark.comment) == (2, frozenset(), "An aims")


def test_marking_by_keyboard_alone(page, folder):
    assert TOKEN not in page.url and "Lee" not in page.inner_text("main")
    press(page, "0 n 1 2 2", "3 / 5 ✓ Saved")
    assert grade(folder, "S5").points["why"] == grade(folder, "S6").points["why"] == 0
    page.keyboard.type("cSay a number.")
    press(page, "Escape p - 1 Enter", "2 / 5 ✓ Saved")
    assert on_screen(page, folder).comment == "Say a number."
    press(page, "n Shift+Digit1 f a", "5 / 5 ✓ Saved")
    mark = on_screen(page, folder)
    assert (mark.comment, mark.flagged) == ("Say a number.", True)
    screenshot(page, "marking")
    press(page, "h u u u u", "\N{EN DASH} / 5 ✓ Saved")
    page.get_by_role("button", name="Show it").click()
    press(page, "", "3 / 5 Marked by TA Cy")
    expect(page.locator("#count")).to_have_text("3 of 7 marked")
    expect(page.locator("#names")).to_be_visible()


def test_an_undo_in_an_outage_goes_to_its_own_answer(page, folder):
    press(page, "1 2 n", "\N{EN DASH} / 5 Unmarked")
    page.context.set_offline(True)
    press(page, "u", "\N{EN DASH} / 5 Not saved")
    page.context.set_offline(False)
    press(page, "2", "2 / 5 ✓ Saved")
    assert grade(folder, "S5").points["why"] == 3 and on_screen(page, folder).items == {2}


def test_no_key_goes_to_the_last_answer_when_the_next_fails_to_load(page, folder):
    press(page, "0", "0 / 5 ✓ Saved")
    page.route("**/open", lambda route: route.abort())
    page.keyboard.press("n")
    expect(page.locator("#trouble")).to_be_visible()
    page.keyboard.press("1")
    expect(page.locator("#toast")).to_contain_text("not saved")
    page.unroute("**/open")
    press(page, "", "\N{EN DASH} / 5 Unmarked")
    assert not any(each.items for each in marks_of(folder).values())


def test_what_is_typed_outlives_a_reload(page, folder):
    page.route("**/save", lambda route: route.abort())
    page.keyboard.type("p2")
    page.reload()
    expect(page.locator("#status")).to_have_text("Not saved")
    page.unroute("**/save")
    press(page, "", "2 / 5 Marked by TA Cy")


@pytest.mark.parametrize(("button", "points"), [("Use mine", 5), ("Keep it as it is now", 1)])
def test_a_conflict_asks_which_mark_to_keep(page, folder, bo, button, points):
    press(page, "1", "3 / 5 ✓ Saved")
    bo.save(bo.answer_of(folder, "S5"), adjustment=1)
    page.keyboard.press("2")
    expect(page.locator("#trouble")).to_contain_text("TA Bo")
    screenshot(page, "conflict")
    assert grade(folder, "S5").points["why"] == 1
    page.get_by_role("button", name=button).click()
    expect(page.locator(".panel > header")).to_have_text(re.compile(rf"{points} / 5\s*(✓|Marked)"))
    assert grade(folder, "S5").points["why"] == grade(folder, "S6").points["why"] == points


def test_a_mark_waits_for_a_rubric_that_someone_changed_and_for_a_new_token(page, site, folder, bo):
    bo.post("/mark/why/rubric", **bo.open()["rubric"][0] | {"points": 1})
    page.keyboard.press("1")
    page.get_by_role("button", name="My mark stands").click()
    press(page, "", "1 / 5 ✓ Saved")
    page.context.clear_cookies(name=re.compile("fairlab-[0-9a-f]{8}"))
    press(page, "2", "1 / 5 Not saved")
    page.request.get(f"{site}/rendered.css?token={TOKEN}")
    press(page, "", "3 / 5 ✓ Saved")
    assert grade(folder, "S5").points["why"] == 3


def test_ticks_replace_a_typed_mark_and_a_link_opens_its_answer(page, folder):
    with open_record(folder) as record:
        mark(record, grade(folder, "S3").attempt.id, 1, typed=True)
    show(page, folder, "S3")
    expect(page.locator("#notes")).to_contain_text("typed in the gradebook")
    press(page, "1", "3 / 5 ✓ Saved")
    press(page, "u", "1 / 5 ✓ Saved")
    press(page, "2", "2 / 5 ✓ Saved")
    assert grade(folder, "S3").points["why"] == 2


def test_keys_give_the_earlier_mark_the_source_and_a_comment_as_it_will_read(page, folder, bo):
    bo.save(bo.answer_of(folder, "S1"), items=[1], flagged=True, comment="Which plot?")
    resubmit(folder, "S1", result(why=ESSAYS[0] + " See **this** one. <!-- or not -->"))
    show(page, folder, "S1")
    screenshot(page, "resubmitted")
    press(page, "e s", "3 / 5 ✓ Saved")
    expect(page.locator("#answer")).to_contain_text("See **this** one. <!-- or not -->")
    page.keyboard.type("c x**2 + y**2 *here*")
    expect(page.locator("#preview-text")).to_have_text("Which plot? x**2 + y**2 here")


def test_a_form_saves_or_says_why_not(page, site, folder):
    page.goto(f"{site}/students/3")
    page.get_by_role("button", name="Grant the extension").click()
    expect(page.locator("#extension .error")).to_contain_text("either a number of days")
    page.get_by_label("Or a new due time").fill("2026-03-09T17:00")
    page.get_by_role("button", name="Grant the extension").click()
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert grade(folder, "S3").penalty == 0
    page.goto(f"{site}/mark/why")
    page.get_by_label("Section to show").select_option("Tue")
    expect(page.locator("#count")).to_have_text("0 of 4 marked")


def test_a_laptop_shows_the_answer_the_rubric_and_the_comments_at_once(page, folder, bo):
    for number in range(4):
        bo.post("/mark/why/rubric", points=-1, text=f"Deduction {number}: {ESSAYS[2][:110]}")
    comments = "\n\n".join(f"Comment number {number}." for number in range(5))
    bo.save(bo.answer_of(folder, "S2"), comment=comments)
    resubmit(folder, "S1", result(why="\n\n".join(ESSAYS * 3)))
    show(page, folder, "S1")
    for part in ("#answer p >> nth=0", "#tick-0", "#tick-5", "#comment", "#reuse-4", ".moves"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_pages_fit_a_phone_and_run_nothing_of_a_students(page, site, folder):
    asked, active = [], grade(folder, "S7").answers["why"].id
    resubmit(folder, "S3", result(gap=1), submitted=None, tagged_late=True)
    press(page, "f", "\N{EN DASH} / 5 ✓ Saved")
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme="dark")
    addresses = [f"{site}/{path}" for path in [*PAGES, f"mark/why#at-{active}"]]
    for address in [*addresses, report_in(folder)]:
        page.goto(address)
        if "#" in address:
            expect(page.locator("#answer math")).to_be_visible()
            for button in page.locator(".moves button:visible").all():
                expect(button).to_be_in_viewport(ratio=0.99)
        page.evaluate(OPEN_FOLDS)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, address
        assert page.title() != "ran"
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 28)"
    assert all(url.startswith((site, "file:", "data:")) for url in asked)


def test_axe_finds_nothing_serious(page, site, folder):
    press(page, "0 n 1 f c O k Escape", "3 / 5 ✓ Saved")
    found = serious_violations(page)
    page.emulate_media(color_scheme="dark")
    found += serious_violations(page)
    page.emulate_media(color_scheme="light")
    with open_record(folder) as record:
        (folder / "feedback.html").write_text(feedback.page(record, grade(folder, "S3")), "utf-8")
    resubmit(folder, "S3", result(gap=1), submitted=None, tagged_late=True)
    files = [report_in(folder), (folder / "feedback.html").as_uri()]
    for address in [*(f"{site}/{path}" for path in PAGES), *files]:
        page.goto(address)
        page.evaluate(OPEN_FOLDS)
        found += [f"{address}: {each}" for each in serious_violations(page)]
    assert not found, "\n".join(found)


def test_print_has_the_reports_rubric_and_the_matching_passages(page, site, folder):
    page.goto(report_in(folder))
    assert "Cites a number." not in page.inner_text("main")
    page.emulate_media(media="print")
    assert "Cites a number." in page.inner_text("main")
    page.goto(f"{site}/similar/1/2")
    expect(page.locator(".pair mark").first).to_have_css("print-color-adjust", "exact")
