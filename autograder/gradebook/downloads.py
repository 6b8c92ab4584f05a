"""Take a download's uploads into the record as attempts. None is ever replaced or removed."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from autograder.gradebook.attempts import Attempt, all_attempts
from autograder.gradebook.checks import storable
from autograder.gradebook.database import Record, among, stored_time, time_of
from autograder.gradebook.groups import add_student, groups_named, roster_groups
from autograder.gradebook.late import late_policy
from autograder.gradebook.people import enrol, follow_enrolment
from autograder.lms.model import Download, DownloadedAttempt, Entry
from autograder.runner.lateness import LatePolicy

Owners = dict[int, str]  # each student, and the group through which an upload is theirs, if any


def take_download(
    record: Record, download: Download, keep: Callable[[Path], str]
) -> dict[str, list[int]]:
    """Return the ids of each entry's attempts, by its key. A new one waits for its result.

    `keep` stores an upload's files, and returns their digest.
    """
    paths = (each.path for entry in download.entries for each in entry.attempts)
    digests = {path: keep(path) for path in paths if path}
    with record.transaction():
        owners = _owners(record, download.entries)
        intake = _Intake(record, download.layout, digests, {s for each in owners for s in each})
        taken = {
            entry.key: intake.take(entry, theirs)
            for entry, theirs in zip(download.entries, owners, strict=True)
        }
        follow_enrolment(record)
    return taken


def _owners(record: Record, entries: list[Entry]) -> list[Owners]:
    """Return whose each entry is: the group's that it is named after, or else its people's."""
    groups = roster_groups(record)
    named = groups_named((e.people[0].name for e in entries if not e.lists_everyone), groups)
    group_of = [None if e.lists_everyone else named.get(e.people[0].name) for e in entries]
    pairs = list(zip(entries, group_of, strict=True))
    people = [person for entry, group in pairs if not group for person in entry.people]
    students = iter(enrol(record, people, from_roster=False))
    return [
        {member.id: group for member in groups[group]}
        if group
        else {next(students): "" for _ in entry.people}
        for entry, group in pairs
    ]


class _Intake:
    """The state of the record before one download, against which each upload is new or known."""

    def __init__(
        self, record: Record, layout: str, digests: dict[Path, str], uploaders: set[int]
    ) -> None:
        self.record, self.layout, self.digests, self.uploaders = record, layout, digests, uploaders
        self.policy = late_policy(record)
        attempts = all_attempts(record)
        self.seen = max((attempt.seen for attempt in attempts.values()), default=0)
        self.theirs: dict[int, list[Attempt]] = defaultdict(list)
        self.owners: dict[int, Owners] = defaultdict(dict)
        query = "SELECT student, attempt, through_group FROM attempt_students ORDER BY attempt"
        for student, attempt, group in record.rows(query):
            self.theirs[student].append(attempts[attempt])
            self.owners[attempt][student] = group

    def take(self, entry: Entry, owners: Owners) -> list[int]:
        known = {attempt.id: attempt for student in owners for attempt in self.theirs[student]}
        # One member's new upload is the whole group's, except for those who sent their own.
        last = max(known.values(), key=lambda attempt: attempt.seen, default=None)
        earlier = self.owners[last.id] if last and not entry.lists_everyone else {}
        mates = {mate: group for mate, group in earlier.items() if mate not in self.uploaders}
        taken = []
        for upload in entry.attempts:
            digest, serial = (
                self.digests[upload.path] if upload.path else "",
                _serial(entry, upload),
            )
            same = (each for each in known.values() if self._is_same(each, upload, digest, serial))
            old = next(same, None)
            number = old.id if old else self.record.put("attempts", key="", seen=self._next_seen())
            self._describe(old or Attempt(number), entry, upload, digest, serial)
            for student, group in (owners if old else mates | owners).items():
                add_student(self.record, number, student, group)
            if old and entry.lists_everyone and upload.path:
                self._remove_others(number, owners)
            if digest and not (old and old.has_files):
                self.record.log(
                    f"A new upload: {storable(entry.key)}, attempt {number}.", None, number
                )
                _stop_awaiting(self.record, mates | owners, upload, self.policy)
            known.pop(number, None)
            taken.append(number)
        return taken

    def _is_same(
        self, known: Attempt, upload: DownloadedAttempt, digest: str, serial: int | None
    ) -> bool:
        """Return True if they have the same files, and the LMS does not tell them apart."""
        if known.submitted and upload.submitted and not known.time_is_from_roster:
            times = map(self.policy.on_course_clock, (known.submitted, upload.submitted))
            is_same_time = len({int(time.timestamp()) for time in times}) == 1
            return is_same_time and (digest == known.digest or not (digest and known.digest))
        if known.layout == self.layout and None not in (known.serial, serial):
            return digest == known.digest and known.serial == serial
        return digest == known.digest

    def _describe(
        self, old: Attempt, entry: Entry, upload: DownloadedAttempt, digest: str, serial: int | None
    ) -> None:
        """Store what this download says of an attempt, and leave what only an earlier one said."""
        if old.has_files and not digest:
            return
        columns: dict[str, object] = {"digest": digest}
        if self.layout != "folder" or old.layout in ("", "folder"):
            columns |= {
                "key": storable(entry.key),
                "name": storable(entry.people[0].name),
                "label": storable(upload.label),
                "layout": self.layout,
                "lists_everyone": entry.lists_everyone,
                "tagged_late": upload.tagged_late,
                "lms_score": upload.lms_score,
                "lms_status": storable(upload.lms_status),
                "feedback_path": storable(upload.feedback_path),
            }
        if serial is not None and (old.serial is None or serial > old.serial):
            columns["serial"] = serial
            if old.serial is not None:  # the student has made it active again
                columns["seen"] = self._next_seen()
        if upload.submitted:
            columns |= {"submitted": stored_time(upload.submitted), "time_is_from_roster": False}
        if upload.lateness not in (None, old.time.late_by):
            seconds = upload.lateness and upload.lateness.total_seconds()
            columns |= {"seconds_late": seconds or 0, "late_after": stored_time(self.policy.due)}
        self.record.update("attempts", old.id, **columns)

    def _remove_others(self, attempt: int, owners: Owners) -> None:
        for student in self.owners[attempt].keys() - owners.keys():
            query = "DELETE FROM attempt_students WHERE student = ? AND attempt = ?"
            self.record.run(query, student, attempt)
            self.record.log(f"No longer a member of attempt {attempt}.", student)

    def _next_seen(self) -> int:
        self.seen += 1
        return self.seen


def _serial(entry: Entry, upload: DownloadedAttempt) -> int | None:
    """Return an attempt's place in the LMS's order.

    Where a student chooses the active attempt, that one ranks just after the newest of the entry.
    """
    if upload.is_active is None or upload.submitted is None:
        return upload.serial
    if not upload.is_active:
        return 2 * int(upload.submitted.timestamp())
    return 2 * max(int(a.submitted.timestamp()) for a in entry.attempts if a.submitted) + 1


def _stop_awaiting(
    record: Record, students: Owners, upload: DownloadedAttempt, policy: LatePolicy
) -> None:
    """Take new work for the hand-in that a sheet showed, unless its own time is earlier."""
    query = f"SELECT id, awaited_time FROM students WHERE {among('id', students)}"
    for student, text in record.rows(f"{query} AND awaited_time IS NOT NULL"):
        awaited, time = time_of(text), upload.submitted
        if not (awaited and time) or not policy.time_late(time, awaited.replace(second=0)):
            record.update("students", student, awaited_time=None)
