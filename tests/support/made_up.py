"""A class record from made-up results, with no grading."""

import hashlib
from datetime import datetime, timedelta
from pathlib import Path

from autograder.gradebook.downloads import take_download
from autograder.gradebook.late import change_late_policy
from autograder.gradebook.marks import Mark, answers_in, save_marks
from autograder.gradebook.outline import Outline
from autograder.gradebook.results import store_result
from autograder.gradebook.students import one_student
from autograder.gradebook.totals import grade_of, grades
from autograder.gradebook.unit import set_course_calendar, set_outline
from autograder.lms.matching import Person
from autograder.lms.model import Download, DownloadedAttempt, Entry
from autograder.runner.notes import Refusal, RefusalKind
from autograder.runner.result import FoundMistake, QuestionResult, Result, State, Status
from shared.feedback.suite import Item
from shared.notebook.answers import Writing, WrittenAnswer

OUTLINE = Outline(
    unit="mini",
    title="Mini: gaps between groups",
    course="Test course",
    questions={
        "means": Item("means", "1", "Group means", 6, False),
        "gap": Item("gap", "2", "The widest gap", 4, False),
        "ratio": Item("ratio", "3", "The ratio", 2, True),
    },
    written={
        "why": Item("why", "1", "Why a gap?", 5, False, "### Written 1. Why a gap?\n\nSay why."),
        "more": Item("more", "2", "Go further", 3, True, "### Written 2. Go further\n\nGo on."),
    },
    rubrics={
        "why": [{"points": 3, "text": "Names a cause."}, {"points": 2, "text": "Cites a number."}],
        "more": [{"points": 3, "text": "Goes further."}],
    },
    model_answers={"why": "The model answer.", "more": "The other model answer."},
    references={"means": "def means(values): ..."},
    mistakes={"means": {"sums": "What makes it a mean?"}, "gap": {}, "ratio": {}},
    fingerprint="tests-1",
)


def result(why="Because of the labels.", more="", outline=OUTLINE, **earned):
    """Full marks on each code question that `earned` does not name."""
    questions = {}
    for name, item in outline.questions.items():
        points = earned.get(name, item.points)
        is_right = points == item.points
        questions[name] = QuestionResult(
            *(name, item.number, item.points, points),
            state=State.RIGHT if is_right else State.WRONG,
            optional=item.optional,
            extra_credit=outline.extra_credit,
            mistakes=() if is_right else (FoundMistake("sums", "What makes it a mean?"),),
            hidden_message="" if is_right else "Failed: its values\nWhat makes it a mean?",
            code=f"def {name}(values):\n    return {points}",
        )
    texts = {"why": why, "more": more}
    writing = Writing({name: WrittenAnswer.from_text(name, texts[name]) for name in texts})
    return Result(
        Status.GRADED, "mini", "mini.ipynb", questions=questions, writing=writing,
        tests=outline.fingerprint,
    )  # fmt: skip


def person(name, student_id=""):
    return Person(name, student_id, f"{name.split()[0].lower()}@example.org")


def hand_in(record, people, outcome=None, digest=None, outline=OUTLINE, layout="folder", **details):
    """Store one upload of a person or of a list of them, and return its attempt's id.

    `details` are `key`, `lists_everyone` and the fields of `DownloadedAttempt`.
    """
    people = tuple(people) if isinstance(people, list) else (people,)
    outcome = outcome or result(outline=outline)
    digest = digest or hashlib.sha256(repr(outcome).encode()).hexdigest()
    key = details.pop("key", people[0].name.split()[0].lower())
    lists_everyone = details.pop("lists_everyone", len(people) > 1)
    entry = Entry(key, people, (DownloadedAttempt(key, Path(key), **details),), lists_everyone)
    with record.transaction():
        set_outline(record, outline)
        (attempt,) = take_download(record, Download(layout, [entry]), lambda _: digest)[key]
        store_result(record, attempt, outcome)
    return attempt


def mark(record, attempt, points, question="why", **details):
    answer = answers_in(record, [attempt])[attempt][question]
    given = Mark(True, adjustment=points, **details)
    save_marks(record, question, {answer.id: answer.version}, given)


def totals(record):
    return [grade.total for grade in grades(record)]


ANN, BOB, CY = person("Ann Lee", "1"), person("Bob Ray", "2"), person("Cy Tan", "3")
DUE = datetime(2027, 3, 1, 23, 59)
REFUSED = Result(Status.REFUSED, "mini", refusal=Refusal(RefusalKind.NO_NOTEBOOK, "It is a PDF."))


def late_by(days):
    """Return a time in the last hour of that late day."""
    return DUE + timedelta(days=days, minutes=-30)


def set_policy(record, slip_days=0, **changes):
    """Give the class a due time in New York, and a penalty of 10% a day for up to three."""
    set_course_calendar(record, "America/New_York", slip_days)
    change_late_policy(record, **{"due": DUE, "percent_per_day": 10, "max_days": 3} | changes)


def grade(record, name):
    return grade_of(record, one_student(record, name).id)


def held(record):
    """Return the kinds of each held student's holds, by name."""
    return {g.student.name: [hold.kind for hold in g.holds] for g in grades(record) if g.holds}
