"""A class with one of everything, and a TA who uses its site without a browser."""

import re
from dataclasses import replace
from datetime import datetime, timedelta, timezone

from autograder.gradebook import create_record, open_record
from autograder.gradebook.late import change_late_policy
from autograder.gradebook.students import one_student
from autograder.gradebook.totals import standing_of
from autograder.lms.people import Person
from autograder.runner.notes import Refusal, RefusalKind
from autograder.runner.result import FailedCase, Result, StaffDetail, State, Status
from autograder.similarity import write_similarity
from benchmarks.answer_pool import WRITTEN
from tests.autograder.classroom.made_up import hand_in, result

TOKEN = "the-token"
DUE = datetime(2026, 3, 2, 17, tzinfo=timezone.utc)
ESSAYS = WRITTEN["lottery"]
ACTIVE = (
    "Look <script>document.title = 'ran'</script> <img src=x onerror=\"document.title = 'ran'\"> "
    "![](https://outside.invalid/a.png) [here](javascript:document.title='ran') $x^2$"
)
SLIP = 'def gap(values):\n    """The stub says so."""\n    return np.max(values)'
UNMARKED = {"marked": False, "items": [], "adjustment": 0, "comment": "", "flagged": False}


def changed(outcome, question, **fields):
    questions = outcome.questions | {question: replace(outcome.questions[question], **fields)}
    return replace(outcome, questions=questions)


def unnamed(why, behaviour):
    staff = StaffDetail(behaviour, FailedCase("ties", "gap([3, 3, 1])", "2.0", "3.0"))
    return changed(result(why=why, gap=0), "gap", mistakes=(), staff=staff, code=SLIP)


def make_class(folder):
    uploads = {
        "Sam Lee": result(why=ESSAYS[0], means=2),
        "Zoë Ray": result(why=ESSAYS[0] + " That is all.", means=2),
        "Cy Oh": unnamed(ESSAYS[2], "a"),
        "Di Fox": unnamed(ESSAYS[3], "a"),
        "Sam Lee ": unnamed("", "b"),
        "Ed Poe": changed(result(why="", gap=0), "gap", state=State.SYNTAX_ERROR, mistakes=()),
        "<i>Flo</i>": result(why=ACTIVE, more="Half a pair: \ud800"),
        "Gus Ng": Result(
            Status.REFUSED, "mini", refusal=Refusal(RefusalKind.UNREADABLE, "It is a PDF.")
        ),
    }
    with create_record(folder) as record:
        for number, (name, outcome) in enumerate(uploads.items(), 1):
            submitted = DUE + timedelta(hours=30 if name == "Cy Oh" else -1)
            hand_in(
                record,
                student(name.strip(), number),
                outcome,
                key=f"u{number}",
                submitted=submitted,
            )
        change_late_policy(record, due=DUE, percent_per_day=10)
        write_similarity(record, folder / "similarity.csv")
    return folder


def student(name, number):
    return Person(name, f"S{number}", f"s{number}@example.org")


def standing(folder, student_id):
    with open_record(folder) as record:
        return standing_of(record, one_student(record, student_id).id)


def words(page):
    return " ".join(re.sub(r"<style.*?</style>|<[^>]*>", " ", page, flags=re.S).split())


class Browser:
    def __init__(self, app, name=None):
        self.client = app.test_client()
        self.client.get(f"/rendered.css?token={TOKEN}")
        if name:
            self.post("/name", name=name)

    def get(self, address):
        response = self.client.get(address, follow_redirects=True)
        assert response.status_code == 200, response.text
        return response.text

    def post(self, address, /, **body):
        return self.client.post(address, json=body)

    def open(self, move="unmarked", at=None, **options):
        return self.post("/mark/why/open", move=move, at=at, **options).json

    def save(self, state, **mark):
        mark = UNMARKED | {"marked": True} | mark
        return self.post(
            "/mark/why/save", versions=state["versions"], mark=mark, worth=state.get("worth")
        )

    def form(self, address, name):
        """A function that sends the form `name` as that page has it now."""
        pattern = rf'id="{name}" data-post="([^"]*)">(.*?)</form>'
        target, inside = re.search(pattern, self.get(address), re.S).groups()
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', inside))
        return lambda **fields: self.post(target, **hidden | fields)
