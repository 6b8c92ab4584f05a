"""A class record from made-up results, with no grading."""

import hashlib

from autograder.gradebook.enrolment import enrol
from autograder.gradebook.grading import store_result
from autograder.gradebook.marks import Mark, answer_of, save_marks
from autograder.gradebook.outline import Outline
from autograder.gradebook.totals import standings
from autograder.gradebook.unit import set_outline
from autograder.lms.entries import Entry
from autograder.lms.people import Person
from autograder.runner.result import Mistake, QuestionResult, Result, State, Status
from shared.feedback.suite import Item
from shared.notebook.written import WrittenAnswer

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
            mistakes=() if is_right else (Mistake("sums", "What makes it a mean?"),),
            hidden_message="" if is_right else "Failed: its values\nWhat makes it a mean?",
            code=f"def {name}(values):\n    return {points}",
        )
    written = {"why": WrittenAnswer("why", why), "more": WrittenAnswer("more", more)}
    return Result(
        Status.GRADED, "mini", "mini.ipynb", questions=questions, written=written,
        tests=outline.fingerprint,
    )  # fmt: skip


def person(name, student_id=""):
    return Person(name, student_id, f"{name.split()[0].lower()}@example.org")


def hand_in(record, people, outcome=None, digest=None, outline=OUTLINE, **details):
    """Stores one upload of a person or of a list of them. Returns its submission's id."""
    people = tuple(people) if isinstance(people, list) else (people,)
    outcome = outcome or result(outline=outline)
    digest = digest or hashlib.sha256(repr(outcome).encode()).hexdigest()
    key = details.pop("key", people[0].name.split()[0].lower())
    entry = Entry(key, None, people, **{"lists_everyone": True} | details)
    with record.transaction():
        set_outline(record, outline)
        submission = enrol(record, [entry], {key: digest})[key]
        store_result(record, submission, outcome)
    return submission


def mark(record, submission, points, question="why", **details):
    version = answer_of(record, submission, question).version
    save_marks(record, question, {submission: version}, Mark(True, adjustment=points, **details))


def totals(record):
    return [standing.total for standing in standings(record)]
