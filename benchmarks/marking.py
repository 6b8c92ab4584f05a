"""The server's time for each step of marking, and for each page, in a class of 1,000."""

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

from autograder.gradebook.enrolment import enrol
from autograder.gradebook.grading import store_result
from autograder.lms.entries import Entry
from autograder.lms.people import Person

from autograder.gradebook import create_record, open_record
from autograder.gradebook.marks import Mark, answers_to, save_marks
from autograder.gradebook.outline import Outline
from autograder.gradebook.unit import set_outline
from autograder.runner.result import Mistake, QuestionResult, Result, StaffDetail, State, Status
from autograder.site.report import write_report
from autograder.site.serve import app_to_serve
from benchmarks.answer_pool import WRITTEN
from benchmarks.measuring import report_targets
from shared.feedback.suite import Item
from shared.notebook.answers import WrittenAnswer

STUDENTS, STEPS, MOST_MILLISECONDS = 1000, 200, 100
CODE = {f"f{n}": Item(f"f{n}", str(n), "Code", 5, False) for n in range(15)}
PROSE = {f"w{n}": Item(f"w{n}", str(n), "Prose", 5, False) for n in range(5)}
RUBRICS = {name: [{"points": 1, "text": "Says $p < 1$."}] * 5 for name in PROSE}
OUTLINE = Outline("made_up", "A made-up unit", "A course", CODE, PROSE, RUBRICS)


def made_up_result(rng: random.Random) -> Result:
    """A fifth of its code is wrong. Each written answer has three paragraphs, some with maths."""
    questions = {}
    for name, item in CODE.items():
        slip = rng.randrange(50)
        questions[name] = QuestionResult(
            *(name, item.number, 5, 0 if slip < 10 else 5),
            state=State.WRONG if slip < 10 else State.RIGHT,
            mistakes=(Mistake(f"slip_{slip}", "Why?"),) * (slip < 5),
            code=f"def {name}(x):\n" + "    x = np.mean(x, axis=0) + 1\n" * 10,
            staff=StaffDetail(str(slip)),
        )
    paragraphs = [*WRITTEN["lottery"], *WRITTEN["labels"]]
    written = {
        name: WrittenAnswer.from_text(name, "\n\n".join(rng.sample(paragraphs, 3)))
        for name in PROSE
    }
    return Result(Status.GRADED, OUTLINE.unit, questions=questions, written=written)


def make_class(folder: Path) -> None:
    """Half of the answers to the first written question are marked already."""
    rng = random.Random(0)
    entries = [Entry(str(n), None, (Person(f"Student {n}", str(n)),)) for n in range(STUDENTS)]
    with create_record(folder) as record, record.transaction():
        set_outline(record, OUTLINE)
        for submission in enrol(record, entries, {e.key: e.key for e in entries}).values():
            store_result(record, submission, made_up_result(rng))
        for answer in answers_to(record, "w0")[::2]:
            mark = Mark(True, frozenset(rng.sample(range(1, 6), 3)), 0, f"No. {rng.randrange(40)}")
            save_marks(record, "w0", {answer.submission: answer.version}, mark)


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


def measure(folder: Path) -> Clock:
    client, clock = app_to_serve(folder, "token").test_client(), Clock()

    def timed(what: str, address: str, **body: Any) -> Any:
        with clock.timing(what):
            response = client.post(address, json=body) if body else client.get(address)
        if response.status_code != 200:
            raise RuntimeError(response.text)
        return response.json

    client.post("/name?token=token", json={"name": "A marker"})
    state = timed("first answer, with the ordering", "/mark/w0/open", move="unmarked")
    mark = asdict(Mark(marked=True)) | {"items": [1, 2]}
    for _ in range(STEPS):
        timed("save", "/mark/w0/save", versions=state["versions"], mark=mark)
        at = state["answer"]["submission"]
        state = timed("next answer", "/mark/w0/open", move="unmarked", at=at)
    for address in ["/", "/students", "/students/500", "/questions", "/questions/f0"] * 3:
        timed(address, address)
    with clock.timing("report.html"), open_record(folder) as record:
        write_report(record, folder / "report.html")
    return clock


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        make_class(Path(folder))
        clock = measure(Path(folder))
    for what in clock.wall:
        wall, cpu = (statistics.median(times[what]) for times in (clock.wall, clock.cpu))
        print(f"{what:32} median {wall:6.0f} ms, of which CPU {cpu:6.0f} ms")
    slow = statistics.quantiles(clock.wall["next answer"], n=20)[-1]
    target = f"19 in 20 moves to the next answer take at most {slow:.0f} ms"
    return report_targets({f"{target}, under {MOST_MILLISECONDS}": slow < MOST_MILLISECONDS})


if __name__ == "__main__":
    sys.exit(main())
