"""Write graded.tar.xz. Run it with the Python of release 936d338, from an empty folder."""

import csv
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from autograder.classroom.record import open_record
from autograder.classroom.record.marks import Mark, answer_of, save_marks
from autograder.classroom.record.rubric import add_item, rubric
from autograder.classroom.record.scores import give_credit
from autograder.classroom.record.students import one_student
from autograder.classroom.record.totals import standings

os.environ.update(TZ="America/New_York", LOGNAME="ta")
WRITTEN = "what_a_gap_shows"
SETTINGS = """format = 1
name = "Test course"
seed = "a-secret-seed-for-the-tests"
[late]
percent_per_day = 10
max_days = 3
[units.mini]
due = 2027-11-06 20:00:00
"""


def fairlab(*arguments):
    subprocess.run([Path(sys.executable).with_name("fairlab"), *arguments], check=True)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def notebook(answer, is_right=True):
    """Return the solution with another written answer, and perhaps a wrong `widest_gap`."""
    content = json.loads(Path("dist/mini/mini-solution.ipynb").read_text())
    stub = json.loads(Path("assignments/mini/mini.ipynb").read_text())
    solved = {cell["id"]: cell for cell in content["cells"] if cell["cell_type"] == "code"}
    stub["cells"] = [solved.get(cell["id"], cell) for cell in stub["cells"]]
    for cell in stub["cells"]:
        source = "".join(cell["source"])
        if "def widest_gap" in source and not is_right:
            source = "def widest_gap(*arguments):\n    return -1.0\n"
        cell["source"] = source.replace("_Type it here._", answer)
    return json.dumps(stub)


def mark(folder, who, items, **details):
    with open_record(Path(folder), "marker") as record:
        work = one_student(record, who).submission
        ticked = frozenset(rubric(record, WRITTEN)[place].id for place in items)
        versions = {work: answer_of(record, work, WRITTEN).version}
        save_marks(record, WRITTEN, versions, Mark(True, ticked, **details))


def type_in(folder, edits, own_row=None):
    path = Path(folder, "gradebook.csv")
    rows = list(csv.DictReader(path.open(encoding="utf-8-sig")))
    rows = [row | edits.get(row["name"], {}) for row in rows] + ([own_row] if own_row else [])
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, dict.fromkeys(name for row in rows for name in row))
        writer.writeheader()
        writer.writerows(rows)


def canvas():
    names = ["Lee, Ann", "Ray, Bob", "Tan, Cy", "Park, Dee", "Fox, Eve", "Orr, Fay", "Day, Gus"]
    names += ["Kim, Hal", "Ito, Ivy", "Poe, Joe"]
    rows = "".join(f'"{name}",{101 + place},A,\n' for place, name in enumerate(names))
    write("canvas.csv", f"Student,ID,Section,Mini (812)\n{rows}")
    write("groups.csv", "name,canvas_user_id,group_name\nFay Orr,106,Team A\nGus Day,107,Team A\n")
    grade = ["grade-class", "mini", "canvas", "--out", "canvas-out"]
    write("canvas/leeann_101_9001_mini.ipynb", notebook("A gap shows no cause."))
    write("canvas/raybob_102_9002_mini.ipynb", notebook("My first thought.", is_right=False))
    write("canvas/tancy_LATE_103_9003_mini.ipynb", notebook("Late, by a typed time."))
    write("canvas/parkdee_LATE_104_9004_mini.ipynb", notebook("Late, by an unknown time."))
    write("canvas/foxeve_LATE_105_9005_mini.ipynb", notebook("Late, and excused."))
    write("canvas/teama_106_9006_mini.ipynb", notebook("We agree.", is_right=False))
    write("canvas/poejoe_110_9010_mini.ipynb", notebook("I left the course."))
    fairlab(*grade, "--roster", "canvas.csv", "--roster", "groups.csv")
    with open_record(Path("canvas-out"), "marker") as record:
        add_item(record, WRITTEN, -0.5, "Too long.")
        give_credit(record, "widest_gap", [one_student(record, "106").submission], 1.5, "Close.")
    mark("canvas-out", "101", [0, 1, 2], comment="Well put.", flagged=True)
    mark("canvas-out", "102", [0], comment="Say more.")
    mark("canvas-out", "106", [1], adjustment=0.25)
    Path("canvas-first").mkdir()
    shutil.move("canvas/raybob_102_9002_mini.ipynb", "canvas-first")
    write("canvas/raybob_102_9020_mini.ipynb", notebook("My second thought."))
    fairlab(*grade)
    edits = {
        "Lee, Ann": {"seat": "A1", "status": "seen"},
        "Tan, Cy": {"lateness": "3 days", WRITTEN: "1.5"},
        "Fox, Eve": {"lateness": "excused", "name": "Fox, Eva"},
    }
    type_in("canvas-out", edits, {"name": "Mean", "seat": "none"})
    fairlab("extend", "canvas-out", "103", "--days", "1", "--reason", "Note seen")
    fairlab("override", "canvas-out", "108", "--points", "5", "--reason", "By oral exam")
    fairlab("drop", "canvas-out", "110")
    # Points move from code to writing, which lowers the totals that have no mark yet.
    write("course.toml", f"{SETTINGS}points = {{ group_means = 2, {WRITTEN} = 4 }}\n")
    fairlab(*grade, "--never-lower")
    reason = ["--reason", "A valid reading"]
    fairlab("override", "canvas-out", "107", "--question", "widest_gap", "--points", "3", *reason)


def gradescope():
    times = {
        "Ann Lee": "2027-11-06 23:00:00",
        "Bob Ray": "2027-11-07 00:00:30",  # in the due minute
        "Cy Tan": "2027-11-08 00:30:00",  # after summer time has ended
        "Dee Park": "2027-11-07 12:00:00",
        "Eve Fox": "2027-11-09 12:00:00",
    }
    metadata = ""
    for number, (name, time) in enumerate(times.items(), 1):
        write(f"gradescope/submission_{number}/mini.ipynb", notebook(f"By {name}."))
        metadata += f"submission_{number}:\n  :created_at: {time}.000000000 Z\n  :submitters:\n"
        for member in [name, "Fay Orr"] if number == 1 else [name]:
            email = f"{member.split()[0].lower()}@example.org"
            metadata += f"  - :name: {member}\n    :email: {email}\n"
    write("gradescope/submission_metadata.yml", metadata)
    fairlab("grade-class", "mini", "gradescope", "--out", "gradescope-out")
    fairlab("late", "gradescope-out", "--percent-per-day", "20")
    fairlab("extend", "gradescope-out", "Eve Fox", "--until", "2027-11-09 06:00")
    mark("gradescope-out", "Ann Lee", [0, 1])
    write("email/dee@example.org.pdf", "%PDF-1.4")
    fairlab("grade-class", "mini", "email", "--out", "gradescope-out")
    type_in("gradescope-out", {"Eve Fox": {WRITTEN: "3"}})  # and it is never read


write("course.toml", SETTINGS.partition("[late]")[0])
fairlab("new", "mini")
write("course.toml", SETTINGS)
fairlab("build", "mini")
canvas()
gradescope()
totals = {}
for folder in ("canvas-out", "gradescope-out"):
    with open_record(Path(folder)) as record:
        totals[folder] = {each.student.name: each.total for each in standings(record)}
        with record.transaction():  # the record names the folder that it was written in
            record.set("course", record.setting("course") | {"path": "course.toml"})
        record.run("VACUUM")
write("totals.json", json.dumps(totals, indent=1))
with tarfile.open("graded.tar.xz", "w:xz") as archive:
    for name in sorted(set(os.listdir()) - {"dist", "assignments", "graded.tar.xz"}):
        archive.add(name, filter=lambda m: None if "__pycache__" in m.name else m)
