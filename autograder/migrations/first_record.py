"""Convert class.sqlite of version 1, which release 936d338 wrote.

It had one `submission` for each student or group, with points in the weights of the day, and kept
the rest as JSON in a table of `settings`. A submission becomes the attempt with the same id.
"""

import hashlib
import json
import re
import sqlite3
from collections import defaultdict
from typing import Any
from zoneinfo import ZoneInfo

from autograder.errors import FairlabError
from autograder.gradebook.database import NoRecord, Record, time_of
from autograder.gradebook.holds import hold
from autograder.gradebook.late import change_late_policy, late_policy, set_course_policy
from autograder.gradebook.marks import answers_in
from autograder.gradebook.outline import Outline, share_of
from autograder.gradebook.overrides import SUMS, highest, maximum_of, target_of
from autograder.gradebook.people import join_students
from autograder.gradebook.results import store_answers, store_result
from autograder.gradebook.sheet.store import keep_own_cells, remember_shown
from autograder.gradebook.unit import set_course_calendar, set_outline, set_seed
from autograder.lms.matching import IdKind
from autograder.lms.sheet import Row
from autograder.migrations.first_totals import keep_totals
from autograder.migrations.results import from_first_record, written_answer
from autograder.migrations.typed_cells import take_typed_cells
from autograder.runner.lateness import LatePolicy
from autograder.settings import local_timezone
from shared.feedback.suite import Item

_WITH_KIND = re.compile(r"(canvas|moodle|brightspace|institution):(.+)")
_CANVAS_FILE_ID = re.compile(r"_(\d+)_feedback\.html$")
_NO_COPY = "A later upload replaced it, and fairlab did not keep uploads then."
_MARK_COLUMNS = ("marked", "comment", "flagged", "typed", "who", "at")


def convert_first_record(old: Record, new: Record) -> bool:
    """Fill an empty record from one of version 1. Return False if the sheet has unread edits."""
    if not old.version or not old.rows("SELECT 1 FROM settings WHERE name = 'outline'"):
        raise NoRecord(old.folder)
    return _Conversion(old, new).run()


class _Conversion:
    def __init__(self, old: Record, new: Record) -> None:
        self.old, self.new = old, new
        rows = old.rows("SELECT name, value FROM settings")
        self.settings: dict[str, Any] = {name: json.loads(value) for name, value in rows}
        self.students = old.rows("SELECT * FROM students ORDER BY id")
        self.members = self._by("submission", "students")

    def run(self) -> bool:
        self._unit()
        for student in self.students:
            self._student(student)
        self._work()
        self._overrides()
        for row in self.old.rows("SELECT * FROM extensions"):
            is_moodles = row["reason"] == "From Moodle's worksheet."
            self.new.put("extensions", **dict(row), from_sheet=is_moodles)
        typed = {student["id"]: json.loads(student["typed"]) for student in self.students}
        own = {number: take_typed_cells(self.new, number, typed[number]) for number in typed}
        self.new.run("DELETE FROM history")  # of the steps above, which changed nothing
        for row in self.old.rows("SELECT * FROM history"):
            self.new.run("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", *row)
        keep_totals(self.new, self.settings.get("earlier_points", {}))
        joined = self._join(typed)
        return self._sheet(own, joined)

    def _unit(self) -> None:
        data = dict(self.settings["outline"])
        late = data.pop("late", {})
        for part in ("questions", "written"):
            data[part] = {name: Item(**item) for name, item in data[part].items()}
        set_outline(self.new, Outline(**data))
        set_seed(self.new, self.settings.get("course", {}).get("seed", ""))
        set_course_policy(self.new, LatePolicy.from_json(late))
        own = {k: v for k, v in self.settings.get("late", {}).items() if v is not None}
        policy = LatePolicy.from_json(own)
        change_late_policy(self.new, **{name: getattr(policy, name) for name in own})
        set_course_calendar(self.new, _timezone(late_policy(self.new)), 0)
        self.new.run("DELETE FROM rubric_items")
        for row in self.old.rows("SELECT * FROM rubric_items"):
            share = share_of(row["points"], self._marked_out_of(row["question"]))
            columns = {name: row[name] for name in ("id", "question", "text")}
            self.new.put("rubric_items", share=share, **columns)

    def _student(self, row: sqlite3.Row) -> None:
        on_roster = row["roster_id"] is not None
        self.new.put(
            "students",
            **{name: row[name] for name in ("id", "name", "student_id", "email", "dropped")},
            group_name=row["team"],
            group_may_be_section=row["team"] in self.settings.get("worksheet_groups", []),
            on_roster=on_roster,
        )
        aliases = json.loads(row["aliases"])
        ids = [(found[1], found[2]) for found in map(_WITH_KIND.fullmatch, aliases) if found]
        stated = {value.casefold() for _, value in ids}
        for alias in aliases:
            if alias not in stated and not _WITH_KIND.fullmatch(alias):
                ids.append((IdKind.EMAIL if "@" in alias else IdKind.UNSTATED, alias))
        for kind, value in ids:
            is_rosters = on_roster and (value == row["roster_id"] or value != row["student_id"])
            columns = {"kind": kind, "value": value, "from_roster": is_rosters}
            self.new.put("student_ids", student=row["id"], **columns)

    def _work(self) -> None:
        submissions = self.old.rows("SELECT * FROM submissions ORDER BY id")
        for row in submissions:  # first, so that each keeps its id
            self._attempt(row)
        listed, scores = self._by("submission", "attempts"), self._by("submission", "scores")
        credits = self._by("submission", "credits")
        answers, marks = self._by("submission", "answers"), self._by("submission", "marks")
        for row in submissions:
            number = row["id"]
            earlier = self._earlier_attempts(row, listed[number])
            for (stored,) in self.old.rows("SELECT json FROM results WHERE submission = ?", number):
                store_result(self.new, number, from_first_record(json.loads(stored)))
                self.new.put("result_files", key=row["key"], attempt=number)
            self.new.update("attempts", number, status=row["status"])
            self._scores(number, scores[number], credits[number])
            self._answers(row, earlier, answers[number], marks[number])

    def _attempt(self, row: sqlite3.Row) -> None:
        source = self._source(row)
        members = self.members[row["id"]]
        path = source.get("feedback_path") or next((m["feedback_path"] for m in members), "")
        layout, file_id = _layout(row, source, path, members), _CANVAS_FILE_ID.search(path)
        due = late_policy(self.new).due
        self.new.put(
            "attempts",
            **{name: row[name] for name in ("id", "key", "lists_everyone", "tagged_late")},
            seen=0,
            name=source["name"],
            digest=row["digest"] or "none",  # a refusal of no files still counted
            layout=layout,
            serial=int(file_id[1]) if file_id and layout == "canvas" else None,
            submitted=row["submitted"],
            time_is_from_roster=not source.get("has_time"),
            seconds_late=row["seconds_late"],
            late_after=due and due.isoformat(),
            lms_status=row["export_status"],
            feedback_path="" if layout == "canvas" else path,  # Canvas could not open that file
        )
        self._share(row["id"], row)

    def _earlier_attempts(self, row: sqlite3.Row, listed: list[sqlite3.Row]) -> list[int]:
        """Add the attempts of which only a label, a time and a score were kept."""
        prefix, added = f"replaced {row['id']} ", []
        digests = [name.removeprefix(prefix) for name in self.settings if name.startswith(prefix)]
        for each in listed:
            label, digest = each["label"], ""
            if found := re.search(r" \(([0-9a-f]{6})\)$", label):
                if row["digest"].startswith(found[1]):
                    continue
                digest = next((whole for whole in digests if whole.startswith(found[1])), "")
            elif label.endswith(" ()"):
                continue
            details = {"label": label, "submitted": each["submitted"], "lms_score": each["score"]}
            added.append(self._add_earlier(row, digest=digest, **details))
        return added

    def _add_earlier(self, row: sqlite3.Row, submitted: str | None, **columns: object) -> int:
        """Add an attempt before the submission's own. If it would count, the total is held."""
        clock = late_policy(self.new).on_course_clock
        time, own_time = time_of(submitted), time_of(row["submitted"])
        if time and own_time and clock(time) < clock(own_time):  # or it would be the latest
            columns |= {"submitted": submitted}
        has_own_time = self._source(row).get("has_time")
        columns |= {"key": row["key"], "problem": _NO_COPY, "time_is_from_roster": not has_own_time}
        number = self.new.put("attempts", seen=-1, **columns)
        self._share(number, row)
        return number

    def _share(self, attempt: int, row: sqlite3.Row) -> None:
        uploaders = self._source(row).get("uploaders", [])
        for member in self.members[row["id"]]:
            is_named = row["lists_everyone"] or member["id"] in uploaders
            group = "" if is_named else member["team"]
            self.new.put(
                "attempt_students", student=member["id"], attempt=attempt, through_group=group
            )

    def _scores(self, attempt: int, scores: list[sqlite3.Row], credits: list[sqlite3.Row]) -> None:
        query = "SELECT question, state FROM scores WHERE attempt = ?"
        states = dict(map(tuple, self.new.rows(query, attempt)))
        self.new.run("DELETE FROM scores WHERE attempt = ?", attempt)
        for row in scores:
            out_of, before = self._out_of(row), row["before"]
            self.new.put(
                "scores",
                attempt=attempt,
                question=row["question"],
                code=row["code"],
                state=states.get(row["question"], ""),
                share=share_of(row["earned"], out_of),
                earlier_share=None if before is None else share_of(before, out_of),
                moved_by=None if before is None else row["regrade"],
                kept=bool(row["held"] and before is not None),
            )
        for row in credits:
            share = None if row["points"] is None else share_of(row["points"], self._out_of(row))
            columns = {name: row[name] for name in ("question", "code", "comment", "who")}
            self.new.put("credits", attempt=attempt, share=share, **columns)

    def _answers(
        self,
        row: sqlite3.Row,
        earlier: list[int],
        answers: list[sqlite3.Row],
        marks: list[sqlite3.Row],
    ) -> None:
        """Store the answers. One that was replaced after marking goes in an earlier attempt."""
        present = {answer["question"]: answer["digest"] for answer in answers}
        self.new.run("DELETE FROM attempt_answers WHERE attempt = ?", row["id"])
        used: dict[str, int] = defaultdict(int)
        for mark in marks:
            question = mark["question"]
            if present.get(question) != mark["digest"]:
                if used[question] == len(earlier):
                    earlier.append(
                        self._add_earlier(row, label="An earlier upload", submitted=None)
                    )
                used[question] += 1
                attempt = earlier[-used[question]]
                self._store(attempt, {question: mark["digest"]}, [mark])
        own = [mark for mark in marks if present.get(mark["question"]) == mark["digest"]]
        self._store(row["id"], present, own)
        marked = {mark["question"] for mark in own if mark["marked"]}
        for question, answer in answers_in(self.new, [row["id"]])[row["id"]].items():
            for member in self.members[row["id"]] if answer.mark.marked else ():
                if question not in marked:
                    reason = (
                        f"Their {question} has its earlier mark again: only spaces had changed."
                    )
                    hold(self.new, member["id"], reason)

    def _store(self, attempt: int, digests: dict[str, str], marks: list[sqlite3.Row]) -> None:
        contents = []
        for question, digest in digests.items():
            (stored,) = self.old.rows("SELECT text, json FROM contents WHERE digest = ?", digest)
            contents.append(written_answer(question, stored["text"], json.loads(stored["json"])))
        store_answers(self.new, attempt, contents)
        query = "SELECT question, answer FROM attempt_answers WHERE attempt = ?"
        ids = dict(map(tuple, self.new.rows(query, attempt)))
        items = {row["id"] for row in self.new.rows("SELECT id FROM rubric_items")}
        for mark in marks:
            self.new.put(
                "marks",
                answer=ids[mark["question"]],
                items=json.dumps(sorted(items.intersection(json.loads(mark["items"])))),
                adjustment=share_of(mark["adjustment"], self._marked_out_of(mark["question"])),
                flagged_by=mark["who"] if mark["flagged"] else "",
                version="upgraded",
                **{name: mark[name] for name in _MARK_COLUMNS},
            )

    def _overrides(self) -> None:
        """An override that was out of other points had left the total blank. It stays held."""
        outline = self.new.outline
        targets = {*SUMS, *map(target_of, outline.items)}
        for row in self.old.rows(
            "SELECT overrides.*, CASE WHEN upload = digest THEN submission END AS attempt "
            "FROM overrides JOIN students ON student = students.id "
            "LEFT JOIN submissions ON submission = submissions.id"
        ):
            target, points, out_of = row["target"], row["points"], row["out_of"] or 0
            if target in targets:
                most = highest(outline, target)
                is_reweighted = target != "total" and row["out_of"] not in (None, most)
                if points and (is_reweighted or points > most):
                    reason = f"The points changed after the override of {target}. It is now scaled."
                    hold(self.new, row["student"], reason)
                else:
                    out_of = maximum_of(outline, target)
            columns = ("student", "target", "points", "reason", "attempt", "who")
            self.new.put("overrides", out_of=out_of, **{name: row[name] for name in columns})

    def _join(self, typed: dict[int, Row]) -> dict[int, int]:
        """Merge each roster row whose id was typed beside an upload. Return who became whom."""
        waiting = {
            alias.lstrip("0"): student["id"]
            for student in self.students
            if not student["submission"]
            for alias in json.loads(student["aliases"])
        }
        joined: dict[int, int] = {}
        for student in self.students:
            number = student["id"]
            texts = (typed[number].get(name, "") for name in ("student_id", "email"))
            others = [waiting.get(text.casefold().lstrip("0")) for text in texts if text]
            other = next(filter(None, others), None)
            is_free = other not in joined.values()
            if other and is_free and student["submission"] and student["roster_id"] is None:
                joined[number] = join_students(self.new, number, other)
        return joined

    def _sheet(self, own: dict[int, Row], joined: dict[int, int]) -> bool:
        """Keep the TA's own cells, and what each row of the sheet showed, to tell edits by."""
        own |= {kept: own[kept] | own.pop(gone) for gone, kept in joined.items()}
        columns = list(self.settings.get("own_columns", []))
        columns += [column for cells in own.values() for column in cells]
        rows = self.settings.get("own_rows", [])
        keep_own_cells(self.new, list(dict.fromkeys(columns)), own, rows)
        path = self.old.folder / "gradebook.csv"
        content = path.read_bytes() if path.is_file() else b""
        keys = set(re.findall(rb"row-[0-9a-f]{12}", content.replace(b"\0", b"")))  # or UTF-16
        versions = self.old.rows("SELECT * FROM sheet_rows WHERE shown != '{}' ORDER BY rowid")
        shown = {}
        for row in sorted(versions, key=lambda row: row["key"].encode() in keys):
            if row["student"] not in joined.values():
                cells = json.loads(row["shown"]) | json.loads(row["taken"]) | {"key": row["key"]}
                shown[joined.get(row["student"], row["student"])] = cells
        remember_shown(self.new, shown)
        digest = hashlib.sha256(content).hexdigest()
        return not content.strip() or digest in self.settings.get("sheet_digests", [])

    def _source(self, row: sqlite3.Row) -> dict[str, Any]:
        default = {"name": row["key"].rpartition("_")[0]}
        return dict(self.settings.get("sources", {}).get(str(row["id"]), default))

    def _out_of(self, row: sqlite3.Row) -> float:
        item = self.new.outline.questions.get(row["question"])
        return float(row["out_of"] or (item.points if item else 0))

    def _marked_out_of(self, question: str) -> float:
        """Return the points that a written question's rubric and marks were last scaled to."""
        last_seen = self.settings.get("written_as_last_seen", {}).get(question, [0])
        item = self.new.outline.written.get(question)
        return float((item and item.points) or last_seen[0])

    def _by(self, column: str, table: str) -> dict[int, list[sqlite3.Row]]:
        found = defaultdict(list)
        for row in self.old.rows(f"SELECT * FROM {table}"):
            found[row[column]].append(row)
        return found


def _layout(
    row: sqlite3.Row, source: dict[str, Any], feedback_path: str, members: list[sqlite3.Row]
) -> str:
    """Return the LMS that an upload came from, which was not stored, by its traces."""
    if row["lists_everyone"]:
        return "gradescope"
    if row["tagged_late"] is not None:
        return "canvas"
    if "_assignsubmission_" in feedback_path:
        return "moodle"
    if not source.get("has_time"):
        return "folder"
    is_brightspace = any("brightspace:" in member["aliases"] for member in members)
    return "brightspace" if is_brightspace else "blackboard"


def _timezone(policy: LatePolicy) -> str:
    """Return this machine's zone if it fits the due time. grade-class then sets the course's."""
    try:
        name = local_timezone()
    except FairlabError:
        return ""
    due = policy.due
    return name if not due or due.astimezone(ZoneInfo(name)).utcoffset() == due.utcoffset() else ""
