import html
import re
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest

from autograder.gradebook import create_record, open_record
from autograder.gradebook.holds import HoldKind
from autograder.gradebook.late import change_late_policy
from autograder.gradebook.reasons import lines_of
from autograder.gradebook.totals import grades
from autograder.runner.result import FoundMistake, Result, Status
from autograder.site.app import create_app
from autograder.site.outcomes import common_mistakes, outcomes_of
from autograder.site.report import write_report
from autograder.site.templating import render
from autograder.units import Question
from shared.notebook.answers import AnswerPart, OtherText, PartKind
from tests.autograder.site.small_class import (
    DUE,
    ON_TIME,
    TOKEN,
    Browser,
    changed,
    grade,
    guessing,
    resubmit,
    student,
    unnamed,
    words,
    writing,
)
from tests.support.made_up import OUTLINE, hand_in, mark, result


def page_of(folder, student_id):
    return f"/students/{grade(folder, student_id).student.id}"


def report_of(folder):
    with open_record(folder) as record:
        write_report(record, folder / "report.html")
    return (folder / "report.html").read_text(encoding="utf-8")


def every_page(browser):
    pages, waiting = {}, ["/"]
    while waiting:
        if (address := waiting.pop()) not in pages:
            pages[address] = browser.get(address)
            waiting += re.findall(r'<a [^>]*href="(/[^"#]*)', pages[address])
    return pages


def test_every_link_leads_to_a_page_on_which_students_text_is_text(ann):
    pages = every_page(ann)
    assert {
        "/mark/more",
        "/questions/ratio",
        "/students/8",
        "/similar/1/2",
        "/predictions",
    } <= pages.keys()
    assert not any(
        "<i>Flo" in page or "<b>No" in page or "<script>" in page for page in pages.values()
    )


def test_a_class_with_no_graded_upload_has_its_pages(tmp_path):
    with create_record(tmp_path) as record:
        hand_in(record, student("Al", 1), Result(Status.GRADER_ERROR, error="The disk is full."))
    assert "The disk is full." in every_page(Browser(create_app(tmp_path, TOKEN)))["/"]
    assert "grader failed" in report_of(tmp_path)


@pytest.mark.parametrize(
    "address", ["/mark/no", "/questions/no", "/similar/1/9", "/students/1" + "0" * 30]
)
def test_an_unknown_address_is_said_to_be_so(ann, address):
    assert ann.client.get(address).status_code == 404


@pytest.mark.parametrize(
    ("query", "found"),
    [("ray zoe", ["S2"]), ("s3", ["S3"]), ("S4@EX", ["S4"]), ("lee", ["S1", "S5"])],
)
def test_a_student_is_found_by_name_id_or_email(ann, query, found):
    assert re.findall(r'"quiet">(S\d)<', ann.get(f"/students?q={query}")) == found


def test_a_students_page_says_what_they_lost_and_why(ann, folder):
    text = words(ann.get(page_of(folder, "S3")))
    for part in ("Total 4.8 / 15", "1 d 6 h late", "its values", "gap([3, 3, 1])", "max"):
        assert part in text


def test_an_extension_and_an_override_count_and_are_signed(ann, bo, folder):
    address = page_of(folder, "S3")
    stale = bo.form(address, "override")
    ann.form(address, "extension")(days="2", reason="Ill")
    assert grade(folder, "S3").total == 6
    ann.form(address, "override")(target="gap", points="3", reason="A fair reading")
    assert stale(target="gap", points="1", reason="Mine").status_code == 409
    assert grade(folder, "S3").total == 9
    assert "TA Ann gap Overrode with 3: A fair reading" in words(ann.get(address))
    ann.form(address, "override-gap")(remove="true")
    ann.form(address, "extended-1")(remove="1")
    assert grade(folder, "S3").total == 4.8


def test_credit_reaches_a_whole_group_and_nobody_else(ann, bo, folder):
    stale = bo.form("/questions/gap", "group-1")
    assert ann.form("/questions/gap", "group-1")(points="1.5", comment="Nearly.").status_code == 200
    assert stale(points="3").status_code == 409
    assert [grade(folder, who).points["gap"] for who in ("S3", "S4", "S5")] == [1.5, 1.5, 0]
    ann.form("/questions/gap", "group-1-credit-1")(remove="true")
    assert grade(folder, "S3").points["gap"] == 0


def test_credit_first_shows_whose_totals_it_would_move(ann, folder):
    give = ann.form("/questions/gap", "group-1", confirm=False)
    reply = give(points="2").json
    assert "Cy Oh (S3) 4.8 6.4 Di Fox (S4) 6 8" in words(reply["preview"])
    assert grade(folder, "S4").total == 6
    assert "preview" in give(points="3", confirmed=reply["stamp"]).json
    assert give(points="2", confirmed=reply["stamp"]).json == {}
    assert grade(folder, "S4").total == 8


def test_the_highest_credit_counts_and_every_comment_stays(ann, folder):
    shape = (FoundMistake("wrong_shape", "A scalar?"),)
    for who, behaviour in (("S3", "a"), ("S4", "a"), ("S5", "b")):
        resubmit(folder, who, changed(unnamed("", behaviour), "gap", mistakes=shape))
    ann.form("/questions/gap", "group-1")(points="3.5", comment="Nearly.")
    ann.form("/questions/gap", "cause-1")(points="2", comment="Mind the shape.")
    with open_record(folder) as record:
        line = lines_of(record, grade(folder, "S4"))[1]
    assert (line.points, line.comment) == (3.5, "Nearly.\n\nMind the shape.")
    ann.form("/questions/gap", "cause-1-credit-1")(remove="true")
    assert grade(folder, "S4").points["gap"] == 2


def test_each_common_mistake_has_words_and_holds_like_answers(folder):
    with open_record(folder) as record:
        for number in range(20, 25):
            outcome = unnamed("", behaviour=f"its own {number}")
            outcome = changed(outcome, "gap", mistakes=(FoundMistake("located_slip", f"{number}"),))
            hand_in(record, student(f"Al {number}", number), outcome, key=f"u{number}")
        groups = common_mistakes(outcomes_of(record, grades(record)))
    members = [[each.grade.student.student_id for each in group.outcomes] for group in groups]
    assert members == [["S1", "S2"], ["S3", "S4"]]
    assert all(group.title and group.description for group in groups)


def test_figures_count_students_and_overrides_as_the_gradebook_does(ann, folder):
    with open_record(folder) as record:
        pair = [student("Al Pair", 20), student("Bo Pair", 21)]
        mark(record, hand_in(record, pair, result(), submitted=ON_TIME), 4)
    for target in ("gap", "why"):
        ann.form(page_of(folder, "S3"), "override")(target=target, points="3", reason="Fair")
    assert "Passed every check 5 / 9 Mean points 2.6 / 4" in words(ann.get("/questions/gap"))
    assert "Why a gap? 3 / 9" in words(ann.get("/"))
    progress = ann.open()["progress"]
    assert (progress["answers"], progress["unmarked"]) == (9, 6)


def test_a_section_limits_the_lists_and_the_figures(ann):
    ann.post("/section", section="Tue")
    assert re.findall(r'"quiet">(S\d)<', ann.get("/students")) == ["S3", "S4", "S1", "S2"]
    assert "Handed in 4 / 4" in words(ann.get("/"))
    assert "S6" in ann.get("/students?q=poe")
    ann.post("/section", section="Another course's")
    assert "Handed in 8 / 8" in words(ann.get("/"))


def test_a_held_total_comes_first_on_progress_and_is_settled_there(ann, bo, folder):
    resubmit(folder, "S1", result(), submitted=None, tagged_late=True)
    text = words(ann.get("/"))
    assert text.index("1 total is held") < text.index("Handed in 8")
    assert "fairlab lateness" in report_of(folder)
    stale = bo.form("/", "release-1")
    assert ann.form("/", "lateness-1")().status_code == 400
    ann.form("/", "lateness-1")(time="2026-03-03T09:00")
    assert grade(folder, "S1").total == 9
    assert stale().status_code == 409 and "is held" not in ann.get("/")


def test_staff_hold_a_total_and_lift_the_hold(ann, folder):
    ann.form(page_of(folder, "S4"), "hold")(reason="A hearing")
    assert grade(folder, "S4").total is None and "A hearing" in ann.get("/")
    ann.form("/", "release-4")()
    assert grade(folder, "S4").total == 6


def test_an_upload_that_matches_nobody_is_given_to_its_student_on_progress(ann, folder):
    with open_record(folder) as record:
        hand_in(record, student("G. N.", 99), result(), submitted=ON_TIME)
    stray = grade(folder, "S99")
    assert [hold.kind for hold in stray.holds] == [HoldKind.NOT_ON_ROSTER]
    ann.form("/", f"not_on_roster-{stray.student.id}")(other=grade(folder, "S8").student.id)
    assert grade(folder, "S8").total == 10


def test_a_due_time_set_on_progress_settles_the_whole_class(tmp_path):
    with create_record(tmp_path) as record:
        hand_in(record, student("Al", 1), submitted=ON_TIME)
        hand_in(record, student("Bo", 2), submitted=DUE + timedelta(days=3))
        change_late_policy(record, percent_per_day=10)
    Browser(create_app(tmp_path, TOKEN), "TA").form("/", "due-1")(time="2026-03-05T00:00")
    assert [grade(tmp_path, who).total for who in ("S1", "S2")] == [10, 9]


def test_a_students_page_shows_their_attempts_and_lets_staff_choose(ann, folder):
    first = grade(folder, "S4").attempt.id
    resubmit(folder, "S4", result(means=1, gap=0))
    text = words(ann.get(address := page_of(folder, "S4")))
    assert re.search("1 1 so far Counts .* 6 6 so far Let it count", text)
    ann.form(address, "attempt")(attempt=first)
    assert grade(folder, "S4").total == 6
    ann.form(address, "attempt")()
    assert grade(folder, "S4").total == 1


def test_extensions_and_adjustments_add_up_and_a_retry_adds_nothing(ann, folder):
    address = page_of(folder, "S3")
    for _ in range(2):
        ann.form(address, "extension")(days="1", reason="Accommodation")
        ann.form(address, "adjustment")(points="-0,5", reason="No name")
    assert grade(folder, "S3").total == 4.9
    ann.form(address, "extension")(days="1", reason="Ill")
    ann.form(address, "adjusted-1")(remove="1")
    assert grade(folder, "S3").total == 6


def test_the_classs_guesses_stand_beside_their_prompt(ann, folder):
    for who, text in (("S4", "0.25"), ("S5", ".75")):
        resubmit(folder, who, guessing(result(), text))
    for page in (ann.get("/predictions"), report_of(folder)):
        assert re.search(r"Will the gap shrink\? .* is 0.5\. [Ii]t shrinks\.? 2 ", words(page))


def test_text_outside_any_answer_reaches_staff(ann, folder):
    text = OtherText(9, AnswerPart(PartKind.MARKDOWN, "My real answer."), "why")
    resubmit(folder, "S5", writing(result(why=""), other_text=(text,)))
    assert "My real answer." in ann.get(page_of(folder, "S5"))
    assert "My real answer." in report_of(folder)
    answer = ann.answer_of(folder, "S5")["answer"]
    assert "My real answer." in answer["other_html"] and len(answer["versions"]) == 1


@pytest.mark.parametrize("given", [{"marked": False}, {"adjustment": 2, "typed": True}])
def test_a_student_reads_the_comment_and_why_points_are_missing(ann, folder, given):
    ann.save(ann.answer_of(folder, "S4"), comment="Say why.", **given)
    for overridden in (False, True):
        if overridden:
            ann.form(page_of(folder, "S4"), "override")(target="why", points="1", reason="Copied")
        with open_record(folder) as record:
            line = lines_of(record, grade(folder, "S4"))[3]
        assert line.comment == "Say why." and len(line.reasons) == 1 and not line.rubric


def test_the_questions_page_says_which_rubric_items_are_missed(ann):
    state = ann.open()
    ann.save(state, items=[state["rubric"][0]["id"]])
    assert "Names a cause. 100% Cites a number. 0%" in words(ann.get("/questions"))


def test_a_group_gives_code_that_registers_its_mistake(ann):
    shown = re.search(r'id="group-1-code">(.*?)</div>', ann.get("/questions/gap"), re.S)[1]
    question = Question(answer=np.ptp, points=1, public={}, hidden=[])
    exec(html.unescape(re.sub("<[^>]*>", "", shown)), {"question": question})
    (mistake,) = question.mistakes
    assert mistake.function([3, 3, 1]) == 3


def test_progress_says_who_marked_and_what_needs_a_look(ann):
    ann.save(ann.open(), flagged=True)
    text = words(ann.get("/"))
    for part in (
        "2 / 7",
        "TA Ann 2 students, mean 0",
        "2 flagged",
        "It is a PDF.",
        "1 similar pair",
    ):
        assert part in text


def test_a_pair_shows_its_matching_passages(ann):
    page = ann.get("/similar/1/2")
    assert page.count("<mark>Group 0 gets the lottery") == 2 and "</mark>. That is all." in page


def test_the_report_is_one_file_with_totals_names_and_losses(folder):
    before = datetime.now().astimezone()
    page = report_of(folder)
    assert not re.search(r'<script|<link|<[^>]* (src|href)="(?!#|data:)', page)
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r'id="([^"]+)"', page))
    written = datetime.fromisoformat(re.search('<time datetime="([^"]+)"', page)[1])
    assert before.replace(microsecond=0) <= written <= datetime.now().astimezone()
    text = words(page)
    assert "Sums in means What makes it a mean? Sam Lee S1 Zoë Ray S2" in text
    assert "Cy Oh S3 1 d 6 h late 1 unmarked 4.8 / 15" in text
    assert "Sam Lee S5" in text and "failed: its values" in text
    assert re.search(r'"Syntax error">1</td>\s*<td[^>]*"Unanswered">0', page)


def test_the_report_lists_every_mistake(tmp_path):
    mistakes = tuple(FoundMistake(f"slip_{number}", "Why?") for number in range(40))
    outline = replace(OUTLINE, written={}, mistakes={"gap": {m.name: m.message for m in mistakes}})
    with create_record(tmp_path) as record:
        outcome = changed(result(gap=0), "gap", mistakes=mistakes)
        hand_in(record, student("Al", 1), outcome, outline=outline)
    assert len(set(re.findall(r"Slip \d+", report_of(tmp_path)))) == 40


def test_a_students_page_gives_advice_once_and_a_traceback_in_fixed_width(ann, folder):
    advice, traceback = "What makes it a mean?", "Failed: it runs\n  x = y\n      ^"
    report = f"means: 0 of 1\n{traceback}\n{advice}"
    resubmit(folder, "S1", changed(result(means=0), "means", public_message=report))
    page = ann.get(page_of(folder, "S1"))
    assert page.count(advice) == 1
    assert re.search(f"<pre[^>]*><code>{re.escape(traceback)}", page)


def test_code_in_a_message_is_set_as_code():
    page = render("problem.html", message="Does `<std>` & `mean`?")
    assert "Does <code>&lt;std&gt;</code> &amp; <code>mean</code>?" in page
