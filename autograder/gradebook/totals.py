"""Each student's grade, as a pure function of the record.

    total = code + written + kept - late penalty + adjustments

Every figure in gradebook.csv, on a page or in an export comes from `StudentGrade`.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from autograder.errors import FairlabError
from autograder.gradebook.adjustments import Adjustment, all_adjustments
from autograder.gradebook.attempts import Attempt, students_of
from autograder.gradebook.counting import Lateness, Timeline, timelines
from autograder.gradebook.database import Record
from autograder.gradebook.datasets import id_holds
from autograder.gradebook.holds import (
    ABOUT_FINDINGS,
    OUTLAST_OVERRIDE,
    Hold,
    HoldKind,
    all_releases,
    class_holds,
    timeline_holds,
)
from autograder.gradebook.late import Extension
from autograder.gradebook.marks import Answer, answers_in
from autograder.gradebook.outline import Outline
from autograder.gradebook.overrides import Override, all_overrides, target_of
from autograder.gradebook.scores import Score, code_scores
from autograder.gradebook.students import Student, all_students
from autograder.runner.lateness import LatePolicy
from autograder.runner.notes import HOLDING, NoteKind
from autograder.runner.result import Status
from shared.feedback.datasets import FINDINGS

MISSING = "missing"
_HOLD_OF_NOTE = {
    NoteKind.OLDER_NOTEBOOK: HoldKind.OLDER_NOTEBOOK,
    NoteKind.OTHER_DATASET: HoldKind.OTHER_DATASET,
}


@dataclass(frozen=True)
class StudentGrade:
    """One student's points, sums and total. A figure that is unknown is None, never zero."""

    outline: Outline
    timeline: Timeline
    scores: dict[str, Score] = field(default_factory=dict)  # of the attempt that counts
    all_answers: dict[str, Answer] = field(default_factory=dict)  # also to former questions
    group: tuple[Student, ...] = ()  # all who share that attempt, this student among them
    overrides: dict[str, Override] = field(default_factory=dict)
    all_adjustments: tuple[Adjustment, ...] = ()
    kept_outlines: tuple[Outline, ...] = ()  # earlier points, which --never-lower keeps
    class_holds: tuple[Hold, ...] = ()
    releases: Collection[tuple[str, str]] = ()

    @property
    def student(self) -> Student:
        return self.timeline.student

    @property
    def policy(self) -> LatePolicy:
        return self.timeline.policy

    @property
    def attempts(self) -> tuple[Attempt, ...]:
        return self.timeline.attempts

    @property
    def attempt(self) -> Attempt | None:
        """Return the attempt that counts."""
        return self.timeline.attempt

    @property
    def extensions(self) -> tuple[Extension, ...]:
        return self.timeline.extensions

    @property
    def lateness(self) -> Lateness:
        return self.timeline.lateness

    @property
    def status(self) -> str:
        """Return graded, refused, grader_error or missing."""
        return self.attempt.status.value if self.attempt else MISSING

    @cached_property
    def answers(self) -> dict[str, Answer]:
        """Return the answers to the unit's written questions, in the unit's order."""
        known = self.all_answers
        return {name: known[name] for name in self.outline.written if name in known}

    @cached_property
    def points(self) -> dict[str, float | None]:
        """Return each question's points, with overrides. None is unmarked, or not graded."""
        shares: dict[str, float | None] = {}
        if self.status == MISSING:
            shares = dict.fromkeys(self.outline.questions, 0.0)
        elif self.status != Status.GRADER_ERROR:
            shares = {name: score.share for name, score in self.scores.items()}
        shares |= {name: answer.share for name, answer in self.answers.items()}
        points = {
            name: None if (share := shares.get(name)) is None else round(share * item.points, 2)
            for name, item in self.outline.items.items()
        }
        for name in points if self.overrides else ():
            points[name] = self._overridden(target_of(name), points[name])
        return points

    @cached_property
    def code(self) -> float | None:
        """Return the sum of the code questions, which is gradebook.csv's `score`."""
        counted = list(filter(self.outline.counts, self.outline.questions))
        is_known = all(self.points[name] is not None for name in counted)
        return self._overridden("score", self._sum(counted) if is_known else None)

    @cached_property
    def written(self) -> float:
        """Return the sum of the written answers that are marked so far."""
        points = self._sum(filter(self.outline.counts, self.outline.written))
        return self._overridden("written", points) or 0.0

    @cached_property
    def optional(self) -> float | None:
        """Return what optional questions earned. It is in the total only with extra credit."""
        names = [name for name, item in self.outline.items.items() if item.optional]
        return self._overridden("optional_points", None if self.code is None else self._sum(names))

    @cached_property
    def kept(self) -> float:
        """Return how much more the work earned by earlier points that --never-lower keeps."""
        earlier = (replace(self, outline=old, kept_outlines=()) for old in self.kept_outlines)
        best = max((grade._earned or 0.0 for grade in earlier), default=0.0)
        return 0.0 if self._earned is None else round(max(best - self._earned, 0.0), 2)

    @property
    def days_charged(self) -> int:
        """Return the late days that cost points, which are those that no slip day covers."""
        return (self.lateness.days or 0) - self.timeline.slip_days

    @cached_property
    def penalty(self) -> float:
        if self._earned is None or "total" in self.overrides:
            return 0.0
        return self.policy.penalty(self._earned + self.kept, self.days_charged)

    @cached_property
    def adjustments(self) -> tuple[Adjustment, ...]:
        applies_to = (None, self.attempt and self.attempt.id)
        return tuple(each for each in self.all_adjustments if each.attempt in applies_to)

    @property
    def adjustment(self) -> float:
        return round(sum(each.points for each in self.adjustments), 2)

    @cached_property
    def provisional_total(self) -> float | None:
        """Return the total as if nothing held it. Only staff may see this."""
        if self._earned is None:
            return None
        return round(max(self._earned + self.kept - self.penalty + self.adjustment, 0.0), 2)

    @cached_property
    def holds(self) -> tuple[Hold, ...]:
        """Return each reason why the total may be wrong that staff have not released."""
        found = [*self.class_holds, *self._grading_holds(), *timeline_holds(self.timeline)]
        if "total" in self.overrides:
            found = [hold for hold in found if hold.kind in OUTLAST_OVERRIDE]
        if self.overrides.keys() & {"score", target_of(FINDINGS)}:
            found = [hold for hold in found if hold.kind not in ABOUT_FINDINGS]
        return tuple(hold for hold in found if (hold.kind, hold.evidence) not in self.releases)

    @property
    def total(self) -> float | None:
        """Return the final total, or None while it is held."""
        return None if self.holds else self.provisional_total

    @cached_property
    def unmarked(self) -> list[str]:
        """Return the required written questions whose marks the total still lacks."""
        if self.overrides.keys() & {"written", "total"}:
            return []
        required = [name for name in self.answers if not self.outline.written[name].optional]
        return [name for name in required if self.points[name] is None]

    @cached_property
    def _earned(self) -> float | None:
        earned = None if self.code is None else round(self.code + self.written, 2)
        return self._overridden("total", earned)

    def _grading_holds(self) -> Iterator[Hold]:
        attempt = self.attempt
        if attempt is None:
            return
        if attempt.status is Status.GRADER_ERROR or attempt.awaits_regrade:
            if self.code is None or (attempt.awaits_regrade and "score" not in self.overrides):
                yield Hold(HoldKind.NOT_GRADED, attempt.problem, attempt.id)
            return
        lacking = [n for n in self.outline.questions if self.code is None and n not in self.scores]
        if attempt.status is Status.GRADED and "written" not in self.overrides:
            lacking += [name for name in self.outline.written if name not in self.answers]
        if lacking := [n for n in lacking if self.outline.counts(n) and self.points[n] is None]:
            yield Hold(HoldKind.UNGRADED_QUESTIONS, ", ".join(lacking), attempt.id)
        for note in attempt.notes if "score" not in self.overrides else ():
            if note.kind in HOLDING:
                yield Hold(
                    _HOLD_OF_NOTE.get(note.kind, HoldKind.DOUBTFUL_RESULT), str(note), attempt.id
                )

    def _sum(self, questions: Iterable[str]) -> float:
        return round(sum(self.points[name] or 0.0 for name in questions), 2)

    def _overridden(self, target: str, points: float | None) -> float | None:
        override = self.overrides.get(target)
        return override.points_in(self.outline, target) if override else points


def grades(
    record: Record, students: Collection[int] | None = None, with_dropped: bool = False
) -> list[StudentGrade]:
    """Return the grades of the class in order of name, or only of these students."""
    with record.snapshot():
        everyone = timelines(record, students, with_dropped)
        counting = {each.attempt.id for each in everyone if each.attempt}
        scores, answers = code_scores(record, counting), answers_in(record, counting)
        groups = _groups(record, counting, [each.student for each in everyone])
        overrides, adjustments = all_overrides(record, students), all_adjustments(record, students)
        holds, releases = class_holds(record), all_releases(record, students)
        by_id = id_holds(record, {t.attempt.id: t.attempt for t in everyone if t.attempt}, groups)
        weightings = record.rows("SELECT id FROM weightings WHERE kept")
        kept_outlines = tuple(record.outline_at(number) for (number,) in weightings)
        outline = record.outline
    found = []
    for timeline in everyone:
        student, attempt = timeline.student.id, timeline.attempt.id if timeline.attempt else 0
        grade = StudentGrade(
            outline=outline,
            timeline=timeline,
            scores=scores[attempt],
            all_answers=answers[attempt],
            group=groups.get(attempt, ()),
            overrides=overrides[student],
            all_adjustments=tuple(adjustments[student]),
            kept_outlines=kept_outlines,
            class_holds=(*holds[student], *by_id[attempt]),
            releases=releases[student],
        )
        found.append(grade)
    return found


def grade_of(record: Record, student: int) -> StudentGrade:
    for grade in grades(record, [student], with_dropped=True):
        return grade
    raise FairlabError(f"The class has no student number {student}.")


def grades_by_attempt(record: Record, grade: StudentGrade) -> dict[int, StudentGrade]:
    """Return the grade that a student would have with each of their attempts, were it chosen."""
    attempts = [attempt.id for attempt in grade.attempts if attempt.has_files]
    scores, answers = code_scores(record, attempts), answers_in(record, attempts)
    found = {}
    for number in attempts:
        timeline = replace(grade.timeline, student=replace(grade.student, chosen_attempt=number))
        found[number] = replace(
            grade, timeline=timeline, scores=scores[number], all_answers=answers[number]
        )
    return found


def _groups(
    record: Record, attempts: set[int], loaded: list[Student]
) -> dict[int, tuple[Student, ...]]:
    """Return the students who share each attempt. Those in `loaded` need not be read again."""
    members = students_of(record, attempts)
    known = {student.id: student for student in loaded}
    others = {number for group in members.values() for number in group} - known.keys()
    known |= {student.id: student for student in all_students(record, only=others)}
    return {
        attempt: tuple(known[number] for number in group if number in known)
        for attempt, group in members.items()
    }
