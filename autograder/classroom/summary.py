"""What the commands print about a class, a regrade, late work and one student."""

import textwrap
from collections import defaultdict
from dataclasses import replace

from autograder.classroom.messages import listing, titled
from autograder.classroom.reasons import lines_of, notes_on_total
from autograder.gradebook import Record
from autograder.gradebook.grading import Move
from autograder.gradebook.history import Change
from autograder.gradebook.late import policy_text
from autograder.gradebook.movement import Movement
from autograder.gradebook.students import Student, all_students
from autograder.gradebook.submissions import all_submissions
from autograder.gradebook.teams import possible_sections
from autograder.gradebook.totals import MISSING, Standing
from autograder.lms.sheet import number_text
from autograder.runner.lateness import LatePolicy


def class_summary(record: Record, everyone: list[Standing]) -> list[str]:
    from autograder.similarity.sheet import stored_pairs  # slow: it loads SciPy

    folder = record.folder
    is_anyone_missing = any(
        s.status == MISSING and s.student.roster_id is not None for s in everyone
    )
    unmarked = {(s.student.submission, name) for s in everyone for name in s.unmarked}
    lists = {
        "Handed in nothing": [s for s in everyone if s.status == MISSING],
        "Not on the roster. If one is among those above, type that id beside their upload in the "
        "gradebook": [s for s in everyone if is_anyone_missing and _is_unplaced(s.student)],
        "No score, because grading failed or did not finish": [
            s
            for s in everyone
            if s.total is None and not (s.awaits_regrade or s.outdated_overrides)
        ],
        "Days late are unknown, so there is no penalty": [
            s for s in everyone if s.lateness.days is None
        ],
    }
    lines = titled({title: [s.student.label for s in found] for title, found in lists.items()})
    lines += reweighting_summary(everyone) + left_out_of_groups(record, everyone)
    concerned = {s.student.submission for s in everyone if s.concerns}
    lines.append(f"Uploads that need a look: {len(concerned)}. See {folder / 'report.html'}")
    if leads := stored_pairs(record):
        lines.append(f"Leads on copied work: {len(leads)}. See {folder / 'similarity.csv'}")
    if unmarked:
        lines.append(
            f"Written answers to mark: {len(unmarked)}. Run `fairlab mark {folder}`, or type the "
            f"marks into {folder / 'gradebook.csv'}"
        )
    return lines


def left_out_of_groups(record: Record, everyone: list[Standing]) -> list[str]:
    graded = {s.student.team for s in everyone if s.status == "graded"}
    graded -= {"", *possible_sections(record)}
    title = (
        "They get 0, though their group has graded work, since its members handed in different "
        "files. Leave one upload of the group in the download, or use `fairlab override`"
    )
    left = (s for s in everyone if s.status in (MISSING, "refused") and not s.overrides)
    return titled({title: [s.student.label for s in left if s.student.team in graded]}, None)


def reweighting_summary(everyone: list[Standing]) -> list[str]:
    """Who has no total, because it would mix earlier points with the unit's."""
    lists = {
        "No total, because the points have changed since their upload was graded. Run grade-class "
        "on the whole download, and then on any work that came apart from it": [
            s.student.label for s in everyone if s.awaits_regrade
        ],
        "No total, because the points have changed since an override. Set it again or remove it, "
        "with `fairlab override`": [
            f"{s.student.label}: {', '.join(s.outdated_overrides)}"
            for s in everyone
            if s.total is None and s.outdated_overrides
        ],
    }
    return titled(lists)


def _is_unplaced(student: Student) -> bool:
    is_named_by_staff = student.typed.keys() & {"student_id", "email"}
    return bool(student.submission and student.roster_id is None and not is_named_by_staff)


def regrade_summary(moves: list[Move]) -> list[str]:
    lines = []
    for move in moves:
        change = f"{move.before:g} -> {move.after:g} ({move.after - move.before:+g})"
        kept = f", but keeps {move.before:g}" * move.held
        lines.append(f"{move.student.label}: {move.question} {change}{kept}")
    return [f"Scores that the changed tests moved:{listing(lines, None)}"] * bool(moves)


def holding_summary(moves: list[Move], everyone: list[Standing]) -> list[str]:
    """What `--never-lower` has kept of questions whose worth changed, and whether it could help."""
    kept = [
        f"{s.student.label}: {s.kept:g}, in a total of {s.total:g} of {s.outline.maximum:g}"
        for s in everyone
        if s.notes_on_kept and s.total is not None
    ]
    could_keep = any(m.after < m.before and not (m.held or m.is_reweighted) for m in moves) or any(
        replace(s, earlier=replace(s.earlier, held=s.earlier.latest)).kept > s.kept
        for s in everyone
        if not s.awaits_regrade
    )
    hint = ["To let no score fall, run this again with --never-lower."] * could_keep
    return titled({"Points kept from before the questions' points changed": kept}, None) + hint


def movement_summary(movements: list[Movement]) -> list[str]:
    """Uploads are listed so that an old download, graded by mistake, does not pass unseen."""
    lists: dict[str, list[str]] = defaultdict(list)
    for each in movements:
        title = "Another upload has replaced their earlier one"
        title = title if each.is_new_upload else "Totals that changed"
        lists[title].append(f"{each.standing.student.label}: total {each}")
    return titled(lists, None)


def total_change(old: Standing, new: Standing) -> str:
    return str(Movement(new, old.total, old.upload != new.upload))


def due_time_summary(old: LatePolicy, new: LatePolicy, everyone: list[Standing]) -> list[str]:
    """Without the time of handing in, a lateness cannot follow the due time."""
    title = (
        "Their lateness was typed or stated, so it did not move with the due time. If it should, "
        "type it anew or give them the days with `fairlab extend`"
    )
    fixed = [
        f"{s.student.label}: {s.lateness}"
        for s in everyone
        if s.lateness.days
        and s.submission
        and ("lateness" in s.student.typed or not s.submission.submitted)
    ]
    return titled({title: fixed}, None) if old.due and old.due != new.due else []


def late_summary(policy: LatePolicy, everyone: list[Standing]) -> list[str]:
    lists = {
        "Late": [
            f"{s.student.label}: {s.lateness}, which costs {number_text(s.penalty)}"
            for s in everyone
            if s.lateness.days
        ],
        "Unknown, so no penalty": [
            f"{s.student.label}: {s.lateness.doubt}" for s in everyone if s.lateness.days is None
        ],
        "Extensions": [
            f"{s.student.label}: {s.extension}. {s.extension.reason}"
            for s in everyone
            if s.extension
        ],
    }
    return [policy_text(policy), *titled(lists, None)]


def student_summary(record: Record, standing: Standing) -> list[str]:
    total = number_text(standing.total) or "no score"
    lines = [f"{standing.student.label}: {total} of {record.outline.maximum:g}, {standing.status}."]
    for line in lines_of(record, standing):
        name = line.item.name + " (optional)" * line.item.optional
        lines.append(f"{number_text(line.points) or '-':>7} / {line.item.points:<4g} {name}")
        ticked = [f"({item.points:+g}) {item.text}" for item, is_on in line.rubric if is_on]
        for text in filter(None, [*line.reasons, *ticked, line.comment]):
            lines.append(textwrap.indent(text, " " * 17))
    return lines + notes_on_total(standing) + standing.concerns + [""]


def history_lines(record: Record, changes: list[Change], with_names: bool) -> list[str]:
    """The earliest first."""
    students = {s.id: s.label for s in all_students(record, with_dropped=True)}
    groups = {number: work.names for number, work in all_submissions(record).items()}
    lines = []
    for change in reversed(changes):
        whose = students.get(change.student or 0) or groups.get(change.submission or 0, "")
        parts = filter(None, [whose * with_names, change.question, change.what])
        lines.append(f"{change.at:%Y-%m-%d %H:%M} {change.who}: {': '.join(parts)}")
    return lines
