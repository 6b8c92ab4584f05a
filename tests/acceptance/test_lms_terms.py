"""A term on each LMS, through the command line alone: what does the LMS get in the end?

Ann's first answer is wrong, and she later sends a PDF. Bob mends his two days late, and has one
day's extension. Cy hands in nothing. The course then moves a point from one question to the other.
"""

import csv
import io
import shutil
import zipfile
from dataclasses import dataclass
from datetime import datetime, timedelta

import pytest
import yaml

from tests.support.class_folder import command, type_in
from tests.support.course import write_upload

DUE = datetime(2027, 3, 1, 23, 59)
ON_TIME, TWO_DAYS_LATE = DUE - timedelta(hours=3), DUE + timedelta(hours=30)
PEOPLE = {101: ("Ann", "Lee"), 102: ("Bob", "Ray"), 103: ("Cy", "Fox")}
POLICY = 'timezone = "UTC"\n[late]\npercent_per_day = 10\n'


@dataclass(frozen=True)
class HandIn:
    student: int
    time: datetime
    file: str
    content: bytes

    @property
    def name(self):
        return " ".join(PEOPLE[self.student])


def latest(hand_ins):
    return list({each.student: each for each in hand_ins}.values())


def username(student):
    return PEOPLE[student][0].lower()


def canvas(hand_ins):
    files = {
        f"{username(h.student)}{'_LATE' * (h.time > DUE)}_{h.student}_"
        f"{9000 + hand_ins.index(h)}_{h.file}": h.content
        for h in latest(hand_ins)
    }
    rows = [[f"{last}, {first}", number, "A", "7", ""] for number, (first, last) in PEOPLE.items()]
    header = ["Student", "ID", "Section", "Quiz (7)", "mini (8)"]
    return files, [header, ["    Points Possible", "", "", "7", "10"], *rows]


def moodle(hand_ins):
    current = {h.student: h for h in hand_ins}
    files = {
        f"{h.name}_{h.student}_assignsubmission_file/{h.file}": h.content for h in current.values()
    }
    table = [["Identifier", "Full name", "Status", "Last modified (submission)"]]
    for number, name in PEOPLE.items():
        status = ["No submission", "-"]
        if number in current:
            status = ["Submitted for grading", f"{current[number].time:%A, %d %B %Y, %I:%M %p}"]
        table.append([f"Participant {number}", " ".join(name), *status])
    return files, [[*table[0], "Maximum grade", "Grade"], *([*r, "10.00", ""] for r in table[1:])]


def blackboard(hand_ins):
    files = {
        f"mini_{username(h.student)}_attempt_{h.time:%Y-%m-%d-%H-%M-%S}_{h.file}": h.content
        for h in hand_ins
    }
    rows = [[last, first, username(number), "7", ""] for number, (first, last) in PEOPLE.items()]
    titles = ["Quiz [Total Pts: 7] |5", "mini [Total Pts: 10] |6"]
    return files, [["Last Name", "First Name", "Username", *titles], *rows]


def brightspace(hand_ins):
    files = {
        f"{h.student}-77 - {h.name} - {h.time:%b %d, %Y %I%M %p}/{h.file}": h.content
        for h in hand_ins
    }
    rows = [[f"#9{number}", *name, "7", "", "#"] for number, name in PEOPLE.items()]
    titles = ["Quiz Points Grade", "mini Points Grade <Numeric MaxPoints:10>"]
    return files, [
        ["OrgDefinedId", "First Name", "Last Name", *titles, "End-of-Line Indicator"],
        *rows,
    ]


def gradescope(hand_ins):
    """Its grades go into the sheet of the LMS behind it."""
    files, metadata = {}, {}
    for h in latest(hand_ins):
        key = f"submission_{hand_ins.index(h)}"
        files[f"{key}/{h.file}"] = h.content
        metadata[key] = {
            ":submitters": [{":name": h.name, ":email": f"{username(h.student)}@example.org"}],
            ":created_at": f"{h.time} Z",
            ":history": [
                {":id": number, ":created_at": f"{earlier.time} Z"}
                for number, earlier in enumerate(hand_ins)
                if earlier.student == h.student and earlier != h
            ],
        }
    return files | {"submission_metadata.yml": yaml.dump(metadata)}, canvas(hand_ins)[1]


@pytest.fixture(scope="module")
def weeks(built):
    """What has been handed in by the due time, and by the week after."""
    right = bytes(built.solution("mini"))
    wrong = bytes(
        built.solution("mini").start_with("group_means", "return np.bincount(group, values)")
    )
    first = [HandIn(101, ON_TIME, "mini.ipynb", wrong), HandIn(102, ON_TIME, "mini.ipynb", wrong)]
    later = [
        HandIn(101, ON_TIME + timedelta(hours=1), "notes.pdf", b"%PDF-1.7"),
        HandIn(102, TWO_DAYS_LATE, "mini.ipynb", right),
    ]
    return first, first + later


@pytest.fixture(scope="module")
def course(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("term") / "course"
    shutil.copytree(built.folder, folder, ignore=shutil.ignore_patterns("dist", "assignments"))
    return folder


@pytest.mark.parametrize(
    ("lms", "feedback"),
    [
        (canvas, "bob_LATE_102_9003_feedback.ipynb"),
        (moodle, "Bob Ray_102_assignsubmission_file/feedback.html"),
        (blackboard, "Bob_Ray_bob.html"),
        (brightspace, "102-77 - Bob Ray - Mar 03, 2027 0559 AM/feedback.html"),
        (gradescope, "Ray_Bob_102.html"),
    ],
)
def test_a_term(built, weeks, course, tmp_path, lms, feedback):
    out, sheet = tmp_path / "graded", tmp_path / "sheet.csv"

    def grade(hand_ins, settings=""):
        written = (built.folder / "course.toml").read_text().replace("[units", f"{POLICY}[units", 1)
        (course / "course.toml").write_text(f"{written}\n{settings}")
        files, table = lms(hand_ins)
        with sheet.open("w", newline="") as file:
            csv.writer(file).writerows(table)
        download = write_upload(tmp_path / f"download {len(hand_ins)}", files)
        options = ["--roster", sheet, "--due", f"{DUE}", "--course", course, "--jobs", 1]
        command("grade-class", "mini", download, "--out", out, *options)

    def exported():
        command("export", out, "--sheet", sheet, "--out", tmp_path / "import.csv")
        header, *rows = csv.reader(io.StringIO((tmp_path / "import.csv").read_text()))
        assert not any("Quiz" in heading for heading in header)
        (column,) = (i for i, text in enumerate(header) if text.startswith(("mini", "Grade")))
        names = (first for first, _ in PEOPLE.values())
        return {name: row[column] for name in names for row in rows if name in " ".join(row)}

    def mark(points):
        type_in(out, {name: {"what_a_gap_shows": text} for name, text in points.items()})
        command("gradebook", out)

    grade(weeks[0])
    mark({"Ann": "2", "Bob": "1"})
    assert exported() == {"Ann": "5", "Bob": "4", "Cy": "0"}

    grade(weeks[1])
    if lms is canvas:  # it says that Bob is late, and not by how much
        assert exported() == {"Ann": "5", "Cy": "0"}
        type_in(out, {"Bob": {"lateness": "30:00:00"}})
        command("gradebook", out)
    assert exported() == {"Ann": "5", "Bob": "7.2", "Cy": "0"}

    command("extend", out, "Bob Ray", "--days", 1)
    assert exported() == {"Ann": "5", "Bob": "8.1", "Cy": "0"}

    grade(weeks[1], "[units.mini.points]\ngroup_means = 6\nwidest_gap = 2\n")
    assert exported() == {"Ann": "4", "Bob": "8.1", "Cy": "0"}

    command("feedback", out)
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        assert "8.1 / 10" in archive.read(feedback).decode()


def test_the_sample_class_has_right_wrong_late_blank_and_missing_work(built, tmp_path):
    command("sample", "mini", "--out", tmp_path, "--course", built.folder)
    sheet, out = tmp_path / "grades.csv", tmp_path / "graded"
    options = ["--roster", sheet, "--out", out, "--course", built.folder, "--jobs", 1]
    command("grade-class", "mini", tmp_path / "submissions.zip", *options)
    command("export", out, "--sheet", sheet, "--out", tmp_path / "import.csv", "--unmarked-as-zero")
    _, _, *rows = csv.reader(io.StringIO((tmp_path / "import.csv").read_text()))
    assert [row[-1] for row in rows] == ["8", "0", "8", "0", "0"]
