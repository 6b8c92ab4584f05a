"""Time the server at each step of marking, and at each page, in classes of 100 and 1,000."""

import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from autograder.gradebook import create_record, open_record
from autograder.gradebook.downloads import take_download
from autograder.gradebook.marks import Mark, answers_to, save_marks
from autograder.gradebook.outline import Outline
from autograder.gradebook.results import store_result
from autograder.gradebook.unit import set_outline
from autograder.lms.matching import Person
from autograder.lms.model import Download, DownloadedAttempt, Entry
from autograder.runner.result import (
    FoundMistake,
    QuestionResult,
    Result,
    StaffDetail,
    State,
    Status,
)
from autograder.site.report import write_report
from autograder.site.serve import app_to_serve
from benchmarks.answer_pool import WRITTEN
from benchmarks.measuring import report_targets
from shared.feedback.suite import Item
from shared.notebook.answers import Guess, Writing, WrittenAnswer

CLASS_SIZES, MOST_MILLISECONDS = (100, 1000), 100
CODE = {f"f{n}": Item(f"f{n}", str(n), "Code", 5, False) for n in range(15)}
PROSE = {f"w{n}": Item(f"w{n}", str(n), "Prose", 5, False) for n in range(5)}
RUBRICS = {name: [{"points": 1, "text": "Says $p < 1$."}] * 5 for name in PROSE}
MISTAKES = {name: {f"slip_{n}": "Why?" for n in range(5)} for name in CODE}
OUTLINE = Outline("made_up", "A made-up unit", "A course", CODE, PROSE, RUBRICS, mistakes=MISTAKES)


def made_up_result(rng: random.Random) -> Result:
    """Return a result with a fifth of its code wrong, and three paragraphs in each answer."""
    questions = {}
    for name, item in CODE.items():
        slip = rng.randrange(50)
        questions[name] = QuestionResult(
            *(name, item.number, 5, 0 if slip < 10 else 5),
            state=State.WRONG if slip < 10 else State.RIGHT,
            mistakes=(FoundMistake(f"slip_{slip}", "Why?"),) * (slip < 5),
            code=f"def {name}(x):\n" + "    x = np.mean(x, axis=0) + 1\n" * 10,
            staff=StaffDetail(str(slip)),
        )
    paragraphs = [*WRITTEN["lottery"], *WRITTEN["labels"]]
    texts = {name: "\n\n".join(rng.sample(paragraphs, 3)) for name in PROSE}
    answers = {name: WrittenAnswer.from_text(name, text) for name, text in texts.items()}
    guesses = tuple(Guess(f"g{n}", "How much?", str(rng.randrange(30))) for n in range(12))
    writing = Writing(answers, guesses=guesses)
    return Result(Status.GRADED, OUTLINE.unit, questions=questions, writing=writing)


def made_up_entry(number: int) -> Entry:
    """Return one student's uploads. A fifth of the students have handed in twice."""
    labels = [f"{number}-{attempt}" for attempt in range(1 if number % 5 else 2)]
    attempts = tuple(DownloadedAttempt(label, Path(label)) for label in labels)
    return Entry(str(number), (Person(f"Student {number}", str(number)),), attempts)


def make_class(folder: Path, students: int) -> None:
    """Make a class in which half of the answers to the first written question are marked."""
    rng, download = random.Random(0), Download("folder", list(map(made_up_entry, range(students))))
    with create_record(folder) as record, record.transaction():
        set_outline(record, OUTLINE)
        for attempts in take_download(record, download, str).values():
            for attempt in attempts:
                store_result(record, attempt, made_up_result(rng))
        for answer in answers_to(record, "w0")[::2]:
            mark = Mark(True, frozenset(rng.sample(range(1, 6), 3)), 0, f"No. {rng.randrange(40)}")
            save_marks(record, "w0", {answer.id: answer.version}, mark)


class Clock:
    """Milliseconds on the wall and of CPU, by what was timed."""

    def __init__(self) -> None:
        self.wall: dict[str, list[float]] = defaultdict(list)
        self.cpu: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timing(self, what: str) -> Iterator[None]:
        wall, cpu = time.perf_counter(), time.process_time()
        yield
        self.wall[what].append(1000 * (time.perf_counter() - wall))
        self.cpu[what].append(1000 * (time.process_time() - cpu))


def measure(folder: Path, students: int) -> Clock:
    client, clock = app_to_serve(folder, "token").test_client(), Clock()

    def timed(what: str, address: str, **body: Any) -> Any:
        with clock.timing(what):
            response = (
                client.post(address, json=body | {"tab": "1"}) if body else client.get(address)
            )
        if response.status_code != 200:
            raise RuntimeError(response.text)
        return response.json

    client.post("/name?token=token", json={"name": "A marker"})
    state = timed("first answer, with the ordering", "/mark/w0/open", move="unmarked")
    mark = asdict(Mark(marked=True)) | {"items": [1, 2]}
    for step in range(students // 5):
        answer, change = state["answer"], {"id": str(step), "mark": mark, "worth": state["worth"]}
        timed("save", "/mark/w0/save", versions=answer["versions"], **change)
        state = timed("next answer", "/mark/w0/open", move="unmarked", at=answer["id"])
    pages = ["/", "/students", "/students/50", "/questions", "/questions/f0", "/predictions"]
    for address in pages * 3:
        timed(address, address)
    with clock.timing("report.html"), open_record(folder) as record:
        write_report(record, folder / "report.html")
    return clock


def main() -> int:
    for students in CLASS_SIZES:
        with tempfile.TemporaryDirectory() as folder:
            make_class(Path(folder), students)
            clock = measure(Path(folder), students)
        print(f"{students} students")
        for what in clock.wall:
            wall, cpu = (statistics.median(times[what]) for times in (clock.wall, clock.cpu))
            print(f"  {what:32} median {wall:6.0f} ms, of which CPU {cpu:6.0f} ms")
    slow = statistics.quantiles(clock.wall["next answer"], n=20)[-1]
    target = f"19 in 20 moves to the next answer take at most {slow:.0f} ms"
    return report_targets({f"{target}, under {MOST_MILLISECONDS}": slow < MOST_MILLISECONDS})


if __name__ == "__main__":
    sys.exit(main())
