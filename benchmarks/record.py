"""Read a large Gradescope export, beside PyYAML; and run the class commands on 100 and 1,000.

With `--released CHECKOUT`, the commands also run in that checkout of 936d338, which needs a .venv.
"""

import argparse
import json
import resource
import shlex
import subprocess
import sys
import tempfile
import textwrap
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from autograder.gradebook import create_record
from autograder.gradebook.downloads import take_download
from autograder.gradebook.outline import Outline
from autograder.gradebook.results import store_result
from autograder.gradebook.unit import set_outline
from autograder.lms.download import read_download
from autograder.lms.gradescope import METADATA
from autograder.lms.matching import Person
from autograder.lms.model import Download, DownloadedAttempt, Entry
from autograder.lms.sheet import read_sheet
from autograder.runner.result import QuestionResult, Result, State, Status
from autograder.runner.results_file import to_gradescope
from benchmarks.commands import BIN
from benchmarks.measuring import report_targets
from shared.feedback.suite import Item
from shared.notebook.answers import Writing, WrittenAnswer

EXPORT_STUDENTS, ATTEMPTS, MOST_SECONDS = 200, 10, 10
USUAL_CLASS, CLASS, CODE_QUESTIONS, WRITTEN_QUESTIONS = 100, 1_000, 20, 8
WORDS = "The gap between the two groups falls, but the adversary still recovers the group. "
COMMANDS = [
    "gradebook out",  # after every mark was typed
    "gradebook out --roster sheet.csv",
    "show out 7",
    "extend out 7 --days 2",
    "override out 8 --points 50 --reason Agreed",
    "late out --grace-minutes 5",
    "drop out 9",
    "export out --sheet sheet.csv --out filled.csv",
    "feedback out",
]
NEWER_COMMANDS = [  # which the release lacks
    "adjust out 6 --points 1 --reason Agreed",
    "held out",
    "term out second --out term.csv",
]
# The release's own benchmark makes the same class.
FILL_RELEASED = """
import pathlib, sys
from benchmarks.record import create_record, fill
with create_record(pathlib.Path(sys.argv[1])) as record:
    fill(record)
"""


def outline(unit: str = "hw3") -> Outline:
    code = [Item(f"code_{n}", str(n), "Code", 4, False) for n in range(CODE_QUESTIONS)]
    written = [
        Item(f"written_{n}", str(n), "Written", 2.5, False) for n in range(WRITTEN_QUESTIONS)
    ]
    return Outline(
        unit=unit,
        title="A unit of HW3's size",
        course="Benchmark",
        questions={item.name: item for item in code},
        written={item.name: item for item in written},
        rubrics={item.name: [{"points": 2.5, "text": WORDS}] for item in written},
    )


def result(student: int) -> Result:
    """Return a result in which every third answer is wrong."""
    unit, questions = outline(), {}
    for index, (name, item) in enumerate(unit.questions.items()):
        is_wrong = (student + index) % 3 == 0
        questions[name] = QuestionResult(
            name=name,
            number=item.number,
            points=item.points,
            earned=0 if is_wrong else item.points,
            state=State.WRONG if is_wrong else State.RIGHT,
            public_message=WORDS * (5 if is_wrong else 1),
            hidden_message=f"{WORDS}\n" * 3,
            code=f"def {name}(values):\n" + "    values = values - values.mean(axis=0)\n" * 6,
        )
    text = f"{student}. {WORDS * 8}"
    writing = Writing({name: WrittenAnswer.from_text(name, text) for name in unit.written})
    return Result(Status.GRADED, "hw3", "hw3.ipynb", questions=questions, writing=writing)


def write_export(path: Path) -> str:
    """Write a Gradescope export, and return its metadata, which has every attempt's results."""
    results = yaml.safe_dump(json.loads(json.dumps(to_gradescope(result(0)))))
    details = ":created_at: 2027-03-02 02:52:07.938335000 Z\n:score: 52.0\n:status: processed\n"
    details += f":results:\n{textwrap.indent(results, '  ')}"
    history = "".join(f"- :id: {n}\n{textwrap.indent(details, '  ')}" for n in range(ATTEMPTS - 1))
    body = textwrap.indent(f"{details}:history:\n{history}", "  ")
    metadata = "".join(
        f"submission_{n}:\n  :submitters:\n  - :name: Student {n}\n    :sid: '{n}'\n{body}"
        for n in range(EXPORT_STUDENTS)
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"export/{METADATA}", metadata)
        for number in range(EXPORT_STUDENTS):
            archive.writestr(f"export/submission_{number}/hw3.ipynb", WORDS * 1_000)
    return metadata


def timed(what: str, work: Callable[[], Any]) -> float:
    start = time.process_time()
    work()
    seconds = time.process_time() - start
    print(f"{seconds:6.2f} s of CPU  {what}", flush=True)
    return seconds


def fill(folder: Path, students: int, unit: str = "hw3") -> None:
    entries = [
        Entry(str(n), (Person(f"Student {n}", str(n)),), (DownloadedAttempt("", Path(str(n))),))
        for n in range(students)
    ]
    with create_record(folder) as record, record.transaction():
        set_outline(record, outline(unit))
        for key, (attempt,) in take_download(record, Download("folder", entries), str).items():
            store_result(record, attempt, result(int(key)))


def type_every_mark(path: Path) -> None:
    sheet = read_sheet(path, lambda heading: heading == "name")
    for row, _ in sheet.body():
        for name in outline().written:
            sheet.set(row, sheet.header.index(name), "2")
    path.write_bytes(sheet.to_bytes())


def command_seconds(program: Path, folder: Path, students: int, commands: list[str]) -> list[float]:
    """Return the CPU seconds of each command, on the class in `folder`/out."""

    def run(line: str) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        arguments = [str(program), *shlex.split(line)]
        subprocess.run(arguments, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)

    (folder / "sheet.csv").write_text("id,hw3\n" + "".join(f"{n},\n" for n in range(students)))
    for record in folder.glob("*/class.sqlite"):
        run(f"gradebook {record.parent.name}")
    type_every_mark(folder / "out/gradebook.csv")
    return list(map(run, commands))


def read_export(folder: Path) -> dict[str, bool]:
    metadata = write_export(folder / "export.zip")
    print(f"{EXPORT_STUDENTS} students, {ATTEMPTS} attempts each: {len(metadata) / 1e6:.0f} MB")
    seconds = timed("fairlab, from the zip", lambda: read_download(folder / "export.zip", folder))
    tenth = metadata.partition(f"submission_{EXPORT_STUDENTS // 10}:")[0]
    timed("yaml.load in C, a tenth of the metadata", lambda: yaml.load(tenth, yaml.CBaseLoader))
    return {f"the export is read in under {MOST_SECONDS} s": seconds < MOST_SECONDS}


def seconds_now(course: Path, students: int) -> list[float]:
    """Return the CPU seconds of every command, in a new course that has graded two units."""
    course.mkdir()
    (course / "course.toml").write_text('format = 1\nname = "Benchmark"\n[late]\nslip_days = 3\n')
    timed(f"store {students} results", lambda: fill(course / "out", students))
    fill(course / "second", students, "lab4")
    return command_seconds(BIN / "fairlab", course, students, COMMANDS + NEWER_COMMANDS)


def run_commands(folder: Path, released: Path | None) -> dict[str, bool]:
    usual, ours = (seconds_now(folder / str(size), size) for size in (USUAL_CLASS, CLASS))
    print(f"CPU seconds, with {CODE_QUESTIONS} code and {WRITTEN_QUESTIONS} written questions")
    print(f"{USUAL_CLASS:6} {CLASS:6}  students")
    for line, small, large in zip(COMMANDS + NEWER_COMMANDS, usual, ours, strict=True):
        print(f"{small:6.2f} {large:6.2f}  fairlab {line}", flush=True)
    if released is None:
        return {}
    programs = released.resolve() / ".venv/bin"
    arguments = [str(programs / "python"), "-B", "-c", FILL_RELEASED, str(folder / "then/out")]
    subprocess.run(arguments, cwd=released, check=True)
    theirs = command_seconds(programs / "fairlab", folder / "then", CLASS, COMMANDS)
    return {
        f"{line}: {now:.2f} s, and {then:.2f} s in the release": now <= then
        for line, now, then in zip(COMMANDS, ours[: len(COMMANDS)], theirs, strict=True)
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--released", type=Path, help="a checkout of 936d338")
    parser.add_argument("--no-export", action="store_true", help="leave out Gradescope's export")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        targets = {} if options.no_export else read_export(Path(name))
        targets |= run_commands(Path(name), options.released)
    return report_targets(targets)


if __name__ == "__main__":
    sys.exit(main())
