"""A class with one of everything, and a TA who uses its site without a browser."""

import html
import re
import secrets
from dataclasses import replace
from datetime import datetime, timedelta, timezone

from autograder.gradebook import create_record, open_record
from autograder.gradebook.late import change_late_policy
from autograder.gradebook.marks import answers_to
from autograder.gradebook.rosters import take_course_roster
from autograder.gradebook.students import one_student
from autograder.gradebook.totals import grade_of
from autograder.gradebook.unit import set_outline
from autograder.lms.matching import Person
from autograder.lms.roster import Roster, RosterRow
from autograder.runner.notes import Refusal, RefusalKind
from autograder.runner.result import FailedCase, Result, StaffDetail, State, Status
from autograder.similarity import write_similarity
from benchmarks.answer_pool import WRITTEN
from shared.notebook.answers import Guess
from tests.support.made_up import OUTLINE, hand_in, result

TOKEN = "the-token"
DUE = datetime(2026, 3, 2, 17, tzinfo=timezone.utc)
ESSAYS = WRITTEN["lottery"]
ACTIVE = (
    "Look <script>document.title = 'ran'</script> <img src=x onerror=\"document.title = 'ran'\"> "
    "![](https://outside.invalid/a.png) [here](javascript:document.title='ran') $x^2$"
)
SLIP = f'def gap(values):\n    """{"The stub says so. " * 12}"""\n    return np.max(values)'
PROMPT = "**Predict.** Will the gap shrink?"
ON_TIME = DUE - timedelta(hours=1)
UNMARKED = {"marked": False, "items": [], "adjustment": 0, "comment": "", "flagged": False}


def changed(outcome, question, **fields):
    questions = outcome.questions | {question: replace(outcome.questions[question], **fields)}
    return replace(outcome, questions=questions)


def writing(outcome, **fields):
    return replace(outcome, writing=replace(outcome.writing, **fields))


def guessing(outcome, text):
    return writing(outcome, guesses=(Guess("shrinking", PROMPT, text),))


def unnamed(why, behaviour):
    staff = StaffDetail(behaviour, FailedCase("ties", "gap([3, 3, 1])", "2.0", "3.0"))
    return changed(result(why=why, gap=0), "gap", mistakes=(), staff=staff, code=SLIP)


def make_class(folder):
    uploads = {
        "Sam Lee": guessing(result(why=ESSAYS[0], means=2), "It shrinks"),
        "Zoë Ray": guessing(result(why=ESSAYS[0] + " That is all.", means=2), "it shrinks."),
        "Cy Oh": guessing(unnamed(ESSAYS[2], "a"), "<b>No</b>"),
        "Di Fox": unnamed(ESSAYS[3], "a"),
        "Sam Lee ": unnamed("", "b"),
        "Ed Poe": changed(result(why="", gap=0), "gap", state=State.SYNTAX_ERROR, mistakes=()),
        "<i>Flo</i>": result(why=ACTIVE, more="Half a pair: \ud800"),
        "Gus Ng": Result(
            Status.REFUSED, "mini", refusal=Refusal(RefusalKind.UNREADABLE, "It is a PDF.")
        ),
    }
    people = [student(name.strip(), number) for number, name in enumerate(uploads, 1)]
    rows = [RosterRow(each, section="Tue" if n < 4 else "Wed") for n, each in enumerate(people)]
    with create_record(folder) as record:
        set_outline(record, OUTLINE)
        take_course_roster(record, Roster(folder / "roster.csv", rows))
        for number, (person, outcome) in enumerate(zip(people, uploads.values(), strict=True), 1):
            submitted = DUE + timedelta(hours=30) if person.name == "Cy Oh" else ON_TIME
            hand_in(record, person, outcome, key=f"u{number}", submitted=submitted)
        change_late_policy(record, due=DUE, percent_per_day=10)
        write_similarity(record, folder / "similarity.csv")
    return folder


def student(name, number):
    return Person(name, f"S{number}", f"s{number}@example.org")


def grade(folder, student_id):
    with open_record(folder) as record:
        return grade_of(record, one_student(record, student_id).id)


def marks_of(folder):
    with open_record(folder) as record:
        return {answer.id: answer.mark for answer in answers_to(record, "why")}


def resubmit(folder, student_id, outcome, **details):
    """Hand in again, a minute after the last time unless `details` say when."""
    theirs = grade(folder, student_id)
    details = {"submitted": theirs.attempts[-1].submitted + timedelta(minutes=1)} | details
    person = student(theirs.student.name, student_id[1:])
    with open_record(folder) as record:
        return hand_in(record, person, outcome, key=theirs.attempt.key, **details)


def words(page):
    return " ".join(re.sub(r"<style.*?</style>|<[^>]*>", " ", page, flags=re.S).split())


class Browser:
    def __init__(self, app, name=None):
        self.client, self.tab = app.test_client(), secrets.token_hex(4)
        self.client.get(f"/rendered.css?token={TOKEN}")
        if name:
            self.post("/name", name=name)

    def get(self, address):
        response = self.client.get(address, follow_redirects=True)
        assert response.status_code == 200, response.text
        return response.text

    def post(self, address, /, **body):
        return self.client.post(address, json=body)

    def confirm(self, address, /, **body):
        """Post, and go ahead if the site asks whether totals should move."""
        response = self.post(address, **body)
        if "preview" in response.json:
            return self.post(address, **body, confirmed=response.json["stamp"])
        return response

    def open(self, move="unmarked", at=None, **options):
        return self.post("/mark/why/open", **{"tab": self.tab} | options, move=move, at=at).json

    def answer_of(self, folder, student_id, **options):
        return self.open("stay", grade(folder, student_id).answers["why"].id, **options)

    def save(self, state, change_id=None, **mark):
        return self.post(
            "/mark/why/save",
            tab=self.tab,
            id=change_id or secrets.token_hex(4),
            versions=state["answer"]["versions"],
            mark=UNMARKED | {"marked": True} | mark,
            worth=state["worth"],
        )

    def pile(self):
        """Return the ids of the answers at each place of the queue."""
        found = [self.open("next")["answer"]]
        while len(found) < found[0]["places"]:
            found.append(self.open("next", found[-1]["id"])["answer"])
        self.post("/mark/why/claim", tab=self.tab, answers=[])
        return [list(map(int, answer["versions"])) for answer in found]

    def form(self, address, name, confirm=True):
        """Return a function that sends the form `name` as that page has it now."""
        pattern = rf'id="{name}" data-post="([^"]*)">(.*?)</form>'
        target, inside = re.search(pattern, self.get(address), re.S).groups()
        found = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', inside)
        hidden = {field: html.unescape(value) for field, value in found}
        send = self.confirm if confirm else self.post
        return lambda **fields: send(target, **hidden | fields)
