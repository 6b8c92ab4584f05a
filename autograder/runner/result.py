"""What grading one upload found, as records. `results_file` turns them into Gradescope's JSON."""

from dataclasses import asdict, dataclass, field, replace
from enum import Enum
from typing import Any

from autograder.runner.notes import HOLDING, Note, Refusal
from shared.notebook.answers import Writing


class Status(str, Enum):
    GRADED = "graded"
    REFUSED = "refused"  # something about the upload stops it from being graded
    GRADER_ERROR = "grader_error"  # a fault of ours or of the machine: there is no score


class State(str, Enum):
    UNANSWERED = "unanswered"  # the untouched stub, or no such function
    SYNTAX_ERROR = "syntax_error"  # also code that sits in a Markdown cell
    RAISED = "raised"
    WRONG = "wrong"
    LIMIT = "limit"  # of time, memory or processes; also an answer that ends Python
    RIGHT = "right"


@dataclass(frozen=True)
class FoundMistake:
    """One cause of a wrong answer: a question's known mistake, or a general one."""

    name: str
    message: str = ""


@dataclass(frozen=True)
class FailedCase:
    """The first hidden case that an answer failed, as text."""

    name: str
    call: str
    expected: str
    got: str
    traceback: str = ""
    claim: str = ""  # what did not hold, such as "the result has the right shape"


@dataclass(frozen=True)
class StaffDetail:
    """What comes of the hidden inputs. No student may read it, so results.json never has it."""

    behaviour: str = ""  # the same for two answers that did the same on every hidden case
    failed_case: FailedCase | None = None


@dataclass(frozen=True)
class Contest:
    """How an entry did on the withheld data."""

    report: str  # for the student
    leaderboard: list[dict[str, Any]]  # Gradescope's columns: name, value and order


@dataclass(frozen=True)
class OwnDataset:
    """The data set that a student's id picks for an investigation."""

    student_id: str  # as typed; it may be blank
    code: str  # of the id's data set
    findings: str  # what the student stated, as text; empty if nothing
    has_code: bool  # the findings bear that code, and so were scored
    planted: str  # empty if the findings are about another data set

    @property
    def for_marker(self) -> str:
        """Return the truth and the findings, to stand beside the written answer."""
        if self.planted:
            truth = f"Planted in data set {self.code}: {self.planted}"
        elif self.student_id:
            truth = "No truth is shown, as the findings lack the code of the id's data set."
        else:
            truth = "No truth is shown, as the notebook has no id."
        return f"{truth}\nTheir findings: {self.findings or 'none'}."


@dataclass(frozen=True)
class QuestionResult:
    name: str  # of the graded function or value
    number: str
    points: float  # what the question is worth
    earned: float  # of `points`, whether or not the question counts
    state: State
    optional: bool = False
    extra_credit: bool = False  # whether an optional question's points are added to the score
    mistakes: tuple[FoundMistake, ...] = ()
    public_passed: bool = False
    public_message: str = ""  # the student may read this at once,
    hidden_message: str = ""  # and this when the course shows hidden results
    published_message: str = ""  # what would give a value away: only once grades are published
    code: str = ""  # the answer, with the student's own helpers that it uses
    tests: str = ""  # `Grading.fingerprint_of` the question, when it was graded
    contest: Contest | None = None
    is_value: bool = False  # the answer is a variable, not a function
    dataset: OwnDataset | None = None
    staff: StaffDetail = StaffDetail()

    @property
    def score(self) -> float:
        return self.earned if self.extra_credit or not self.optional else 0.0

    @property
    def max_score(self) -> float:
        return 0.0 if self.optional else self.points

    @property
    def mistake(self) -> FoundMistake | None:
        return self.mistakes[0] if self.mistakes else None

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "QuestionResult":
        case = data["staff"]["failed_case"]
        records: dict[str, Any] = {
            "state": State(data["state"]),
            "mistakes": tuple(FoundMistake(**mistake) for mistake in data["mistakes"]),
            "contest": data.get("contest") and Contest(**data["contest"]),
            "dataset": data.get("dataset") and OwnDataset(**data["dataset"]),
            "staff": StaffDetail(data["staff"]["behaviour"], case and FailedCase(**case)),
        }
        return cls(**data | records)


@dataclass(frozen=True)
class Result:
    """`to_json` keeps all of it, staff detail included, for the class record."""

    status: Status
    unit: str = ""
    file: str = ""  # the file of the upload that was graded
    notes: tuple[Note, ...] = ()  # on the upload as a whole
    refusal: Refusal | None = None
    untouched: bool = False  # no answer of either kind is written
    error: str = ""  # for staff, if the grader failed
    questions: dict[str, QuestionResult] = field(default_factory=dict)
    writing: Writing = field(default_factory=Writing)
    confinement: str = ""  # "user", "bubblewrap" or "none"
    visibility: str = "after_published"  # when students see the hidden results
    tests: str = ""  # `Grading.fingerprint`
    upload: str = ""  # a digest of the upload's files

    @property
    def score(self) -> float:
        """It means nothing while the status is GRADER_ERROR."""
        return round(float(sum(question.score for question in self.questions.values())), 2)

    @property
    def max_score(self) -> float:
        return round(float(sum(question.max_score for question in self.questions.values())), 2)

    @property
    def holds(self) -> tuple[Note, ...]:
        """The reasons why the score may be too low, so that the total must be held."""
        return tuple(note for note in self.notes if note.kind in HOLDING)

    @property
    def dataset(self) -> OwnDataset | None:
        """The student's data set, if the unit has an investigation."""
        return next((q.dataset for q in self.questions.values() if q.dataset), None)

    def to_json(self) -> dict[str, Any]:
        return asdict(replace(self, writing=Writing())) | {"writing": self.writing.to_json()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Result":
        records: dict[str, Any] = {
            "status": Status(data["status"]),
            "notes": tuple(map(Note.from_json, data["notes"])),
            "refusal": data["refusal"] and Refusal.from_json(data["refusal"]),
            "questions": {n: QuestionResult.from_json(q) for n, q in data["questions"].items()},
            "writing": Writing.from_json(data["writing"]),
        }
        return cls(**data | records)
