import html
import re
from dataclasses import replace

import numpy as np
import pytest
from tests.autograder.classroom.made_up import OUTLINE, hand_in, result

from autograder.gradebook import create_record, open_record
from autograder.gradebook.scores import give_credit
from autograder.runner.result import Mistake, Result, Status
from autograder.site.app import create_app
from autograder.site.outcomes import outcomes_of
from autograder.site.report import write_report
from autograder.site.templating import render
from autograder.units import Question
from tests.autograder.site.small_class import (
    TOKEN,
    Browser,
    changed,
    standing,
    student,
    unnamed,
    words,
)


def page_of(folder, student_id):
    return f"/students/{standing(folder, student_id).student.id}"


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
    assert {"/mark/more", "/questions/ratio", "/students/8", "/similar/1/2"} <= pages.keys()
    assert not any("<i>Flo" in page or "<script>" in page for page in pages.values())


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
    for part in ("Total 4.8 / 15", "1 d 6 h late", "Failed: its values", "gap([3, 3, 1])", "max"):
        assert part in text


def test_an_extension_and_an_override_count_and_are_signed(ann, bo, folder):
    address = page_of(folder, "S3")
    stale = bo.form(address, "override")
    ann.form(address, "extension")(days="2", reason="Ill")
    assert standing(folder, "S3").total == 6
    ann.form(address, "override")(target="gap", points="3", reason="A fair reading")
    assert stale(target="gap", points="1", reason="Mine").status_code == 409
    assert standing(folder, "S3").total == 9
    assert "TA Ann gap Overrode with 3: A fair reading" in words(ann.get(address))
    ann.form(address, "override-gap")(remove="true")
    ann.form(address, "extended")(remove="true")
    assert standing(folder, "S3").total == 4.8


def test_credit_reaches_a_whole_group_and_nobody_else(ann, bo, folder):
    stale = bo.form("/questions/gap", "group-1")
    assert ann.form("/questions/gap", "group-1")(points="1.5", comment="Nearly.").status_code == 200
    assert stale(points="3").status_code == 409
    assert [standing(folder, who).points["gap"] for who in ("S3", "S4", "S5")] == [1.5, 1.5, 0]
    ann.form("/questions/gap", "group-1")(remove="true")
    assert standing(folder, "S3").points["gap"] == 0


def test_a_comment_for_answers_with_different_credits_leaves_each_its_own(ann, folder):
    with open_record(folder) as record:
        give_credit(record, "gap", [standing(folder, "S3").submission.id], 3, "")
    assert ann.form("/questions/gap", "group-1")(comment="Mind the sign.").status_code == 200
    scores = [standing(folder, who).scores["gap"] for who in ("S3", "S4")]
    assert [(s.credit, s.comment) for s in scores] == [
        (3, "Mind the sign."),
        (None, "Mind the sign."),
    ]


def test_a_general_cause_does_not_put_unlike_answers_in_one_group(folder):
    with open_record(folder) as record:
        for number, line in ((20, "line 2"), (21, "line 5")):
            outcome = unnamed("", behaviour=line)
            outcome = changed(outcome, "gap", mistakes=(Mistake("located_slip", line),))
            hand_in(record, student(f"Al {number}", number), outcome, key=line)
        gap = outcomes_of(record)["gap"]
    assert [group.mistake for group in gap.named] == [Mistake("located_slip", "")]
    assert [len(group.outcomes) for group in gap.unknown] == [2, 1, 1, 1]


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
    for part in ("2 / 7", "TA Ann 2 answers, mean 0", "2 flagged", "It is a PDF.", "1 lead"):
        assert part in text


def test_a_pair_shows_its_matching_passages(ann):
    page = ann.get("/similar/1/2")
    assert page.count("<mark>Group 0 gets the lottery") == 2 and "</mark>. That is all." in page


def test_the_report_is_one_file_with_totals_names_and_losses(folder):
    page = report_of(folder)
    assert not re.search(r'<script|<link|<[^>]* (src|href)="(?!#|data:)', page)
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r'id="([^"]+)"', page))
    text = words(page)
    assert "Sums in means What makes it a mean? Sam Lee S1 Zoë Ray S2" in text
    assert "Cy Oh S3 1 d 6 h late 1 unmarked 4.8 / 15" in text
    assert "Sam Lee S5" in text and "Failed: its values" in text
    assert re.search(r'"Syntax error">1</td>\s*<td[^>]*"Unanswered">0', page)


def test_the_report_lists_every_mistake(tmp_path):
    mistakes = tuple(Mistake(f"slip_{number}", "Why?") for number in range(40))
    outline = replace(OUTLINE, written={})
    with create_record(tmp_path) as record:
        outcome = changed(result(gap=0), "gap", mistakes=mistakes)
        hand_in(record, student("Al", 1), outcome, outline=outline)
    assert len(set(re.findall(r"Slip \d+", report_of(tmp_path)))) == 40


def test_a_students_page_gives_a_mistakes_advice_once(tmp_path):
    with create_record(tmp_path) as record:
        hand_in(record, student("Al", 1), result(means=0))
    page = every_page(Browser(create_app(tmp_path, TOKEN)))["/students/1"]
    reasons = " ".join(re.findall(r'(?s)<p class="reason.*?</p>', page))
    assert reasons.count("What makes it a mean?") == 1
    assert "Hidden checks that failed: its values." in reasons


def test_code_in_a_message_is_set_as_code():
    page = render("problem.html", message="Does `<std>` & `mean`?")
    assert "Does <code>&lt;std&gt;</code> &amp; <code>mean</code>?" in page
