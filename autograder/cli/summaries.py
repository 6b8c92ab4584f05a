"""The lines that commands print about a class, a regrade, late work and one student."""

import shlex
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from autograder.cli.printing import MAX_NAMED, titled
from autograder.gradebook import Record
from autograder.gradebook.attempts import students_of
from autograder.gradebook.datasets import count_uncompared
from autograder.gradebook.history import HistoryEntry
from autograder.gradebook.movement import Movement
from autograder.gradebook.notices import NoticeKind, notices
from autograder.gradebook.reasons import lines_of, notes_on_total
from autograder.gradebook.results import MovedScore
from autograder.gradebook.rosters import News, NewsKind
from autograder.gradebook.students import all_students
from autograder.gradebook.totals import MISSING, StudentGrade
from autograder.gradebook.unit import UnitChange
from autograder.gradebook.wording import (
    DEFECTS,
    hold_command,
    hold_reason,
    notice_text,
    policy_text,
)
from autograder.lms.sheet import number_text
from autograder.lms.times import time_text
from autograder.runner.lateness import LatePolicy

_NEWS = {
    NewsKind.GROUP: "Groups taken from the roster",
    NewsKind.EXTENSION: "Extensions taken from the sheet",
    NewsKind.EXTENSION_WITHDRAWN: "Extensions that the sheet has withdrawn",
    NewsKind.TIME_CORRECTED: "Times that the roster corrected",
    NewsKind.TIME_IGNORED: "The roster has another time than the download, whose time stands",
    NewsKind.EXTRA_DAYS: "Standing extra days",
    NewsKind.DRAFT: "Graded, though the LMS calls their upload a draft",
    NewsKind.NOT_LISTED: "Not on this roster, though on an earlier one. If they left the course, "
    "run `fairlab drop`",
}
_LISTED_NOTICES = {
    NoticeKind.LATER_ATTEMPT: "A later attempt does not count",
    NoticeKind.EARLIER_TESTS: "Not regraded, since the folder has no copy of their upload",
    NoticeKind.EARLIER_OVERRIDE: "Their overrides stand",
}


def class_summary(record: Record, everyone: list[StudentGrade]) -> list[str]:
    """Return who has no work, whose total is held, and what is left to do."""
    from autograder.similarity.sheet import stored_pairs

    folder = record.folder
    noticed = [(grade, notice) for grade in everyone for notice in notices(grade)]
    lists = {
        "Handed in nothing": [
            grade.student.label for grade in everyone if grade.status == MISSING and not grade.holds
        ]
    }
    if any(grade.student.on_course_roster for grade in everyone):
        lists["Not on the course's roster, so they have no standing extra days"] = [
            grade.student.label for grade in everyone if not grade.student.on_course_roster
        ]
    for kind, title in _LISTED_NOTICES.items():
        lists[title] = [
            f"{g.student.label}: {notice_text(n)}" for g, n in noticed if n.kind is kind
        ]
    lines = titled(lists) + held_summary(folder, everyone, MAX_NAMED)
    attempts = {grade.attempt.id: grade.attempt for grade in everyone if grade.attempt}
    groups = {grade.attempt.id: grade.group for grade in everyone if grade.attempt}
    if uncompared := count_uncompared(record, attempts, groups):
        lines.append(
            f"Findings that were scored though their id was compared with nobody's: {uncompared}. "
            "To compare them, give --roster."
        )
    looks = len({grade.attempt and grade.attempt.id for grade, _ in noticed})
    lines.append(f"Uploads that need a look: {looks}. See {folder / 'report.html'}")
    if pairs := stored_pairs(record):
        lines.append(f"Similar pairs: {len(pairs)}. See {folder / 'similarity.csv'}")
    if unmarked := {grade.answers[name].id for grade in everyone for name in grade.unmarked}:
        lines.append(
            f"Written answers to mark: {len(unmarked)}. Run `fairlab mark {folder}`, or type the "
            f"marks into {folder / 'gradebook.csv'}"
        )
    return lines


def held_summary(
    folder: Path, everyone: Iterable[StudentGrade], limit: int | None = None
) -> list[str]:
    """Return each held total with its reasons, and the command that settles each."""
    held = [grade for grade in everyone if grade.holds]
    lines = [f"Held totals ({len(held)}):"] if held else []
    for grade in held[:limit]:
        for hold in grade.holds:
            lines.append(f"  {grade.student.label}: {hold_reason(hold)}")
            lines.append(f"      {hold_command(hold, grade, folder)}")
    if rest := len(held) - len(held[:limit]):
        lines.append(f"  and {rest} more. See them all: fairlab held {shlex.quote(str(folder))}")
    return lines


def news_summary(news: Iterable[News]) -> list[str]:
    """Return what rosters changed. Times, and work that we lack, show in totals and holds."""
    lists = defaultdict(list)
    for each in news:
        if each.kind in _NEWS:
            lists[_NEWS[each.kind]].append(
                ": ".join(filter(None, [each.student.label, each.detail]))
            )
    return titled(lists)


def unit_summary(change: UnitChange, maximum: float) -> list[str]:
    lines = [
        f"The unit's rubric of {name} has changed. The one in use was kept."
        for name in change.rubrics_kept
    ]
    if change.points:
        listed = ", ".join(
            f"{name} {was:g} -> {now:g}" for name, (was, now) in change.points.items()
        )
        lines.append(f"The points that count have changed: {listed}. The maximum is {maximum:g}.")
    return lines


def policy_summary(old: LatePolicy, new: LatePolicy) -> list[str]:
    before, after = policy_text(old), policy_text(new)
    if before == after:
        return []
    return [f"The late policy has changed.\n  Before: {before}\n  Now: {after}"]


def regrade_summary(moved: list[MovedScore], everyone: list[StudentGrade]) -> list[str]:
    """Return the scores that changed tests moved, in the attempts that count."""
    by_attempt = defaultdict(list)
    for score in moved:
        by_attempt[score.attempt].append(score)
    lines = []
    for grade in everyone:
        for score in by_attempt[grade.attempt.id] if grade.attempt else ():
            change = f"{score.before:g} -> {score.after:g} ({score.after - score.before:+g})"
            kept = f", but keeps {score.before:g}" if score.kept else ""
            lines.append(f"{grade.student.label}: {score.question} {change}{kept}")
    return titled({"Scores that the changed tests moved": lines}, None)


def movement_summary(movements: Iterable[Movement]) -> list[str]:
    lists = defaultdict(list)
    for each in movements:
        title = "Another attempt counts" if each.is_other_attempt else "Totals that changed"
        lists[title].append(f"{each.grade.student.label}: total {each}")
    return titled(lists, None)


def late_summary(policy: LatePolicy, everyone: list[StudentGrade]) -> list[str]:
    lists = {
        "Late": [
            f"{grade.student.label}: {grade.lateness}, which costs {number_text(grade.penalty)}"
            for grade in everyone
            if grade.lateness.days
        ],
        "Late by an unknown time": [g.student.label for g in everyone if g.lateness.days is None],
        "Extensions": [
            f"{grade.student.label}: {line}"
            for grade in everyone
            for line in extension_lines(grade)
        ],
    }
    return [policy_text(policy), *titled(lists, None)]


def extension_lines(grade: StudentGrade) -> list[str]:
    days = grade.student.extra_days
    standing = [f"Standing extra days, by the roster: {days:g}"] if days else []
    return standing + [f"Extension {e.id}, {e}. {e.reason}".strip() for e in grade.extensions]


def student_summary(record: Record, grade: StudentGrade) -> list[str]:
    """Return one student's points with their reasons, and then what only staff may see."""
    total = "held" if grade.holds else f"{number_text(grade.total)} of {grade.outline.maximum:g}"
    lines = [f"{grade.student.label}: {total}, {grade.status}."]
    for line in lines_of(record, grade):
        name = line.item.name + (" (optional)" if line.item.optional else "")
        lines.append(f"{number_text(line.points) or '-':>7} / {line.item.points:<4g} {name}")
        ticked = [f"({item.points:+g}) {item.text}" for item, is_on in line.rubric if is_on]
        for text in filter(None, [*line.reasons, *ticked, line.comment]):
            lines.append(textwrap.indent(text, " " * 17))
    lines += notes_on_total(grade) + list(map(notice_text, notices(grade)))
    lines += attempt_lines(grade) + extension_lines(grade) + adjustment_lines(grade)
    return [*lines, *held_summary(record.folder, [grade]), ""]


def adjustment_lines(grade: StudentGrade) -> list[str]:
    return [f"Adjustment {a.id}, {a.points:+g}. {a.reason}" for a in grade.adjustments]


def attempt_lines(grade: StudentGrade) -> list[str]:
    """Return a line for each attempt, the oldest first."""
    lines = []
    for attempt in grade.attempts:
        defect = grade.timeline.defect(attempt)
        state = (
            DEFECTS[defect] if defect else attempt.status.value.replace("grader_error", "no score")
        )
        time = attempt.submitted and grade.policy.on_course_clock(attempt.submitted)
        facts = [attempt.key, time_text(time), state if attempt.has_files else "not downloaded"]
        counts = " It counts." if attempt == grade.attempt else ""
        lines.append(f"Attempt {attempt.id}: {', '.join(filter(None, facts))}.{counts}")
    return lines


def history_lines(record: Record, changes: list[HistoryEntry], with_names: bool) -> list[str]:
    """Return a line for each change, the earliest first."""
    labels = {s.id: s.label for s in all_students(record, with_dropped=True)} if with_names else {}
    owners = students_of(record) if with_names else {}
    lines = []
    for change in reversed(changes):
        students = [change.student] if change.student else owners.get(change.attempt or 0, [])
        whose = ", ".join(labels[student] for student in students if student in labels)
        parts = filter(None, [whose, change.question, change.what])
        lines.append(f"{change.at:%Y-%m-%d %H:%M} {change.who}: {': '.join(parts)}")
    return lines
