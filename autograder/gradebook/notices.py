"""What deserves a look in a student's work, though it holds no total."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from autograder.gradebook.counting import Defect
from autograder.gradebook.totals import StudentGrade
from autograder.runner.notes import HOLDING, NoteKind
from autograder.runner.result import State, Status
from shared.notebook.answers import Flag

# These have a notice of their own, a hold, or nothing for staff to do.
_QUIET_NOTES = {NoteKind.OURS_IGNORED, NoteKind.BLANK_WRITTEN, *HOLDING}


class NoticeKind(StrEnum):
    REFUSED = "refused"  # subject: the cause
    UNTOUCHED = "untouched"
    LATER_ATTEMPT = "later_attempt"  # subjects: its id, its `Defect` if any, and any refusal
    EARLIER_TESTS = "earlier_tests"
    GRADERS_NOTE = "graders_note"  # subject: the note
    STOPPED = "stopped"  # subjects, here and below: the questions
    SYNTAX_ERROR = "syntax_error"
    BLANK = "blank"
    NO_TAG = "no_tag"
    OMISSIONS = "omissions"
    FLAGGED = "flagged"
    ANSWER_CHANGED = "answer_changed"
    EARLIER_OVERRIDE = "earlier_override"


@dataclass(frozen=True)
class Notice:
    """One thing to look at. `wording.notice_text` gives its sentence."""

    kind: NoticeKind
    subjects: tuple[str, ...] = ()


def notices(grade: StudentGrade) -> list[Notice]:
    """Return why a student's work needs a look."""
    attempt, outline = grade.attempt, grade.outline
    scores = [(n, s) for n, s in grade.scores.items() if n in outline.questions]
    answers = grade.answers.items()
    required = [(name, answer) for name, answer in answers if not outline.written[name].optional]
    by_question = {
        NoticeKind.STOPPED: [name for name, s in scores if s.state == State.LIMIT],
        NoticeKind.SYNTAX_ERROR: [name for name, s in scores if s.state == State.SYNTAX_ERROR],
        NoticeKind.BLANK: [n for n, a in required if a.flag is Flag.BLANK and not a.mark.marked],
        NoticeKind.NO_TAG: [n for n, a in required if a.flag is Flag.NO_TAG and not a.mark.marked],
        NoticeKind.OMISSIONS: [name for name, answer in answers if answer.has_omissions],
        NoticeKind.FLAGGED: [name for name, answer in answers if answer.mark.flagged],
        NoticeKind.ANSWER_CHANGED: [name for name, answer in answers if answer.changed],
        NoticeKind.EARLIER_OVERRIDE: [
            target
            for target, override in grade.overrides.items()
            if override.attempt != (attempt and attempt.id)
        ],
    }
    listed = [Notice(kind, tuple(names)) for kind, names in by_question.items() if names]
    return [*_of_attempt(grade), *listed]


def _of_attempt(grade: StudentGrade) -> Iterator[Notice]:
    attempt = grade.attempt
    if attempt is None:
        return
    if attempt.status is Status.REFUSED:
        yield Notice(NoticeKind.REFUSED, (attempt.problem,))
    if attempt.untouched:
        yield Notice(NoticeKind.UNTOUCHED)
    latest = [each for each in grade.attempts if each.has_files][-1]
    if latest.id != attempt.id:
        defect: Defect | None = grade.timeline.defect(latest)
        refusal = latest.problem if defect is Defect.REFUSED else ""
        yield Notice(NoticeKind.LATER_ATTEMPT, (str(latest.id), defect or "", refusal))
    is_settled = attempt.status is Status.GRADED and not attempt.awaits_regrade
    if is_settled and attempt.tests != grade.outline.fingerprint:
        yield Notice(NoticeKind.EARLIER_TESTS)
    for note in attempt.notes:
        if note.kind not in _QUIET_NOTES:
            yield Notice(NoticeKind.GRADERS_NOTE, (str(note),))
