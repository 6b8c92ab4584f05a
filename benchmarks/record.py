"""Reading a large Gradescope export, beside PyYAML; and the class record with 1,000 students."""

import json
import sys
import tempfile
import textwrap
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml
from autograder.gradebook.enrolment import enrol
from autograder.gradebook.grading import store_result
from autograder.lms.downloads import read_download
from autograder.lms.downloads.gradescope import METADATA
from autograder.lms.entries import Entry
from autograder.lms.people import Person

from autograder.classroom.export import export
from autograder.gradebook import Record, create_record
from autograder.gradebook.outline import Outline
from autograder.gradebook.sheet import synchronize
from autograder.gradebook.totals import standings
from autograder.gradebook.unit import set_outline
from autograder.lms.sheet import read_sheet
from autograder.runner.result import QuestionResult, Result, State, Status
from autograder.runner.results_file import to_gradescope
from autograder.site.feedback import write_feedback
from benchmarks.measuring import report_targets
from shared.feedback.suite import Item
from shared.notebook.answers import WrittenAnswer

EXPORT_STUDENTS, ATTEMPTS, MOST_SECONDS = 200, 10, 10
CLASS, CODE_QUESTIONS, WRITTEN_QUESTIONS = 1_000, 20, 8
WORDS = "The gap between the two groups falls, but the adversary still recovers the group. "


def outline() -> Outline:
    code = [Item(f"code_{n}", str(n), "Code", 4, False) for n in range(CODE_QUESTIONS)]
    written = [
        Item(f"written_{n}", str(n), "Written", 2.5, False) for n in range(WRITTEN_QUESTIONS)
    ]
    return Outline(
        unit="hw3",
        title="A unit of HW3's size",
        course="Benchmark",
        questions={item.name: item for item in code},
        written={item.name: item for item in written},
        rubrics={item.name: [{"points": 2.5, "text": WORDS}] for item in written},
    )


def result(student: int) -> Result:
    """Every third answer is wrong."""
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
    written = {
        name: WrittenAnswer.from_text(name, f"{student}. {WORDS * 8}") for name in unit.written
    }
    return Result(Status.GRADED, "hw3", "hw3.ipynb", questions=questions, written=written)


def write_export(path: Path) -> str:
    """Returns its metadata, which has the whole results of every attempt."""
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


def fill(record: Record) -> None:
    set_outline(record, outline())
    entries = [Entry(str(n), None, (Person(f"Student {n}", str(n)),)) for n in range(CLASS)]
    for key, submission in enrol(record, entries, {e.key: e.key for e in entries}).items():
        store_result(record, submission, result(int(key)))


def type_every_mark(path: Path) -> None:
    sheet = read_sheet(path, lambda heading: heading == "name")
    for row, _ in sheet.body():
        for name in outline().written:
            sheet.set(row, sheet.header.index(name), "2")
    path.write_bytes(sheet.to_bytes())


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        metadata = write_export(folder / "export.zip")
        print(f"{EXPORT_STUDENTS} students, {ATTEMPTS} attempts each: {len(metadata) / 1e6:.0f} MB")
        seconds = timed(
            "fairlab, from the zip", lambda: read_download(folder / "export.zip", "hw3", folder)
        )
        tenth = metadata.partition(f"submission_{EXPORT_STUDENTS // 10}:")[0]
        timed("yaml.load in C, a tenth of the metadata", lambda: yaml.load(tenth, yaml.CBaseLoader))
        print(f"{CLASS} students, {CODE_QUESTIONS} code and {WRITTEN_QUESTIONS} written questions")
        sheet = folder / "sheet.csv"
        sheet.write_text("id,hw3\n" + "".join(f"{number},\n" for number in range(CLASS)))
        with create_record(folder / "out") as record:
            timed("store every result", lambda: fill(record))
            timed("every total", lambda: [standing.total for standing in standings(record)])
            timed("write gradebook.csv", lambda: synchronize(record))
            type_every_mark(record.folder / "gradebook.csv")
            timed("read it with every mark typed", lambda: synchronize(record))
            timed("export", lambda: export(record, sheet, folder / "filled.csv"))
            timed("feedback pages", lambda: write_feedback(record, folder / "feedback"))
    return report_targets({f"the export is read in under {MOST_SECONDS} s": seconds < MOST_SECONDS})


if __name__ == "__main__":
    sys.exit(main())
