"""Where each student stands: every question's points, the sums, and what needs a look."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from autograder.gradebook.database import Record
from autograder.gradebook.late import (
    Extension,
    Lateness,
    all_extensions,
    late_policy,
    lateness_of,
)
from autograder.gradebook.marks import Answer, answer_of, answers_to
from autograder.gradebook.outline import Outline
from autograder.gradebook.overrides import Override, all_overrides, is_outdated, target_of
from autograder.gradebook.reweighting import Earlier, earlier_points
from autograder.gradebook.scores import Score, code_scores
from autograder.gradebook.students import Student, all_students, get_student
from autograder.gradebook.submissions import Submission, all_submissions, get_submission
from autograder.runner.lateness import LatePolicy

MISSING = "missing"


@dataclass(frozen=True)
class Standing:
    """After a `grader_error`, whatever depends on the autograder is None, never zero.

    So is whatever depends on a score or an override that is out of other points than the unit's.
    """

    outline: Outline
    policy: LatePolicy
    student: Student
    submission: Submission | None
    scores: dict[str, Score]
    answers: dict[str, Answer]
    overrides: dict[str, Override]
    extension: Extension | None
    earlier: Earlier

    @property
    def status(self) -> str:
        return self.submission.status if self.submission else MISSING

    @property
    def upload(self) -> str:
        """The digest of their upload's files."""
        return self.submission.digest if self.submission else ""

    @property
    def has_earlier_tests(self) -> bool:
        """Whether the tests changed in a run that did not have their upload."""
        work = self.submission
        return bool(work and work.status == "graded" and work.tests != self.outline.fingerprint)

    @cached_property
    def outdated_scores(self) -> list[str]:
        """The code questions that are new, or have got other points, since it was graded."""
        return [
            name
            for name, item in (self.outline.questions.items() if self.status == "graded" else ())
            if name not in self.scores or self.scores[name].out_of not in (None, item.points)
        ]

    @cached_property
    def outdated_overrides(self) -> list[str]:
        overrides = self.overrides.items()
        return [target for target, each in overrides if is_outdated(each, self.outline, target)]

    @property
    def earlier_overrides(self) -> list[str]:
        """Those that were set for another upload, or for none."""
        return [target for target, each in self.overrides.items() if each.upload != self.upload]

    @property
    def awaits_regrade(self) -> bool:
        """Whether their total does."""
        return self.total is None and bool(self.outdated_scores) and self.code is None

    @cached_property
    def points(self) -> dict[str, float | None]:
        """By question, overrides included. None for a written one with no mark."""
        points: dict[str, float | None] = dict.fromkeys(self.outline.items)
        if self.status == MISSING:
            points |= dict.fromkeys(self.outline.questions, 0.0)
        elif self.status != "grader_error":
            points |= {name: score.points for name, score in self.scores.items() if name in points}
        points |= dict.fromkeys(self.outdated_scores)
        points |= {name: answer.points for name, answer in self.answers.items()}
        return {name: self._overridden(target_of(name), value) for name, value in points.items()}

    @cached_property
    def code(self) -> float | None:
        """The gradebook's `score`."""
        counted = list(filter(self.outline.counts, self.outline.questions))
        is_known = all(self.points[name] is not None for name in counted)
        points = round(self._sum(counted) + self._kept_in["score"], 2)
        return self._overridden("score", points if is_known else None)

    @cached_property
    def written(self) -> float:
        """Of the answers that are marked so far."""
        points = self._sum(filter(self.outline.counts, self.outline.written))
        return self._overridden("written", round(points + self._kept_in["written"], 2)) or 0.0

    @property
    def kept(self) -> float:
        """The part of `code` and `written` that makes up for questions whose worth has changed."""
        return round(sum(self._kept_in.values()), 2)

    @property
    def notes_on_kept(self) -> list[str]:
        """The student may read them."""
        note = f"The sums include {self.kept:g} kept from before the questions' points changed."
        return [note] if self.kept and "total" not in self.overrides else []

    def counted(self, question: str) -> float:
        """What it adds to the total. The question need not be in the unit."""
        return (self.points[question] or 0.0) if self.outline.worth(question) else 0.0

    @cached_property
    def optional(self) -> float | None:
        """These are part of `code` and `written` only with extra credit."""
        names = [name for name, item in self.outline.items.items() if item.optional]
        is_known = self.code is not None and set(names).isdisjoint(self.outdated_scores)
        return self._overridden("optional_points", self._sum(names) if is_known else None)

    @cached_property
    def lateness(self) -> Lateness:
        return lateness_of(self.student, self.submission, self.extension, self.policy)

    @cached_property
    def penalty(self) -> float:
        if self.code is None or "total" in self.overrides:
            return 0.0
        return self.policy.penalty(self.code + self.written, self.lateness.days or 0)

    @cached_property
    def total(self) -> float | None:
        parts = map(target_of, filter(self.outline.counts, self.outline.items))
        used = {"total"} if "total" in self.overrides else {"score", "written", *parts}
        if used.intersection(self.outdated_overrides):
            return None
        total = None if self.code is None else round(self.code + self.written - self.penalty, 2)
        return self._overridden("total", total)

    @cached_property
    def unmarked(self) -> list[str]:
        """The required written answers that the total still waits for."""
        if self.overrides.keys() & {"written", "total"}:
            return []
        required = [name for name in self.answers if not self.outline.written[name].optional]
        return [name for name in required if self.points[name] is None]

    @cached_property
    def concerns(self) -> list[str]:
        """Why this student needs a look."""
        found = list(self.submission.concerns) if self.submission else []
        if self.has_earlier_tests:
            found.append("The tests have changed since it was graded. Grade this upload again.")
        if self.lateness.doubt:
            found.append(f"Days late are unknown, so there is no penalty. {self.lateness.doubt}")
        answers = self.answers.items()
        lists: dict[str, list[str]] = {
            "Flagged for a second look": [name for name, a in answers if a.mark.flagged],
            "It changed after it was marked": [
                name for name, a in answers if a.changed and not a.mark.marked
            ],
            "The upload changed after an override of": self.earlier_overrides,
            "The points have changed since this override, so set it again or remove it": (
                self.outdated_overrides
            ),
            "Typed in the gradebook, where it changes no points": [
                name for name in ("status", "submitted") if name in self.student.typed
            ],
            "Above the question's maximum": [
                name
                for name, item in self.outline.items.items()
                if (self.points[name] or 0) > item.points
            ],
        }
        return found + [f"{why}: {', '.join(names)}." for why, names in lists.items() if names]

    @cached_property
    def _kept_in(self) -> dict[str, float]:
        """By sum. A gain in one of them makes up for a loss in the other."""
        lost = {"score": 0.0, "written": 0.0}
        for name, before in self.earlier.held.items() if self.earlier.upload == self.upload else ():
            part = "written" if name in self.earlier.written else "score"
            is_set_by_staff = target_of(name) in self.overrides and self.outline.worth(name)
            if not (is_set_by_staff or part in self.overrides):
                lost[part] += before - self.counted(name)
        in_all = max(sum(lost.values()), 0)
        code = min(max(lost["score"], 0), in_all)
        return {"score": code, "written": in_all - code}

    def _sum(self, questions: Iterable[str]) -> float:
        return round(sum(self.points[name] or 0.0 for name in questions), 2)

    def _overridden(self, target: str, points: float | None) -> float | None:
        return self.overrides[target].points if target in self.overrides else points


def standings(record: Record) -> list[Standing]:
    """The whole class, in order of name."""
    answers = [answer for name in record.outline.written for answer in answers_to(record, name)]
    students, submissions = all_students(record), all_submissions(record)
    return _standings(record, students, submissions, code_scores(record), answers)


def standing_of(record: Record, student: int) -> Standing:
    found = get_student(record, student)
    if (number := found.submission) is None:
        return _standings(record, [found], {}, {}, [])[0]
    answers = filter(None, (answer_of(record, number, name) for name in record.outline.written))
    submissions = {number: get_submission(record, number)}
    return _standings(record, [found], submissions, code_scores(record, number), answers)[0]


def _standings(
    record: Record,
    students: list[Student],
    submissions: dict[int, Submission],
    scores: dict[int, dict[str, Score]],
    answers: Iterable[Answer],
) -> list[Standing]:
    by_submission: dict[int, dict[str, Answer]] = defaultdict(dict)
    for answer in answers:
        by_submission[answer.submission][answer.question] = answer
    policy, overrides = late_policy(record), all_overrides(record)
    extensions, earlier = all_extensions(record), earlier_points(record)
    return [
        Standing(
            outline=record.outline,
            policy=policy,
            student=student,
            submission=submissions.get(student.submission or 0),
            scores=scores.get(student.submission or 0, {}),
            answers=by_submission[student.submission or 0],
            overrides=overrides[student.id],
            extension=extensions.get(student.id),
            earlier=earlier.get(student.id, Earlier()),
        )
        for student in students
    ]
