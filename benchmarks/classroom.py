"""A class of different HW3 uploads: `fairlab grade-class` beside `otter run` on the same cores."""

import argparse
import ast
import json
import os
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from autograder.audit.mutants import mutants
from autograder.build.source import UnitSource
from autograder.course import BUNDLED
from benchmarks.commands import BIN, Cost, otter_run, run
from benchmarks.measuring import report_targets

CLASS, SMALL_CLASS, LARGE_CLASS = 60, 30, 300
WRONG_ANSWERS = 2
LEAST_SPEED_UP = 10
FLAT = 1.1


@cache
def wrong_answers() -> dict[str, list[str]]:
    """Each answer's mutants, without the earlier answers that they call."""
    source = UnitSource(BUNDLED, "hw3")

    def alone(code: str, answer: str) -> str:
        others = source.answers.keys() - {answer}
        nodes = ast.parse(code).body
        return "\n".join(ast.unparse(n) for n in nodes if getattr(n, "name", "") not in others)

    return {name: [alone(m.code, name) for m in mutants(source, name)] for name in source.answers}


def make_class(folder: Path, size: int) -> Path:
    uploads = folder / f"class-{size}"
    uploads.mkdir()
    for number in range(size):
        rng = random.Random(number)
        notebook = json.loads((folder / "dist/hw3/hw3-solution.ipynb").read_text())
        for name in rng.sample(list(wrong_answers()), WRONG_ANSWERS):
            cell = next(c for c in notebook["cells"] if f"def {name}(" in "".join(c["source"]))
            cell["source"] = rng.choice(wrong_answers()[name])
        (uploads / f"{number}.ipynb").write_text(json.dumps(notebook))
    return uploads


def grade_class(folder: Path, size: int, memory_every: float | None = None) -> Cost:
    arguments = ["grade-class", "hw3", str(make_class(folder, size)), "--out", f"out-{size}"]
    cost = run([BIN / "fairlab", *arguments], folder, memory_every)
    memory = f" {cost.megabytes:5.0f} MB" if memory_every else ""
    print(f"fairlab {size:4} uploads {cost.seconds:6.1f} s{memory}", flush=True)
    return cost


def with_otter(folder: Path, count: int) -> tuple[float, int]:
    """The seconds for the whole class, and on how many uploads the two graders agree."""

    def agrees(number: int) -> bool:
        out, upload = folder / f"otter/{number}", folder / f"class-{CLASS}/{number}.ipynb"
        run(otter_run(folder / "dist/hw3/hw3-autograder.zip", upload, out), folder)
        theirs = json.loads((out / "results.json").read_text())["tests"]
        ours = json.loads((folder / f"out-{CLASS}/{number}/results.json").read_text())
        return bool(abs(ours["score"] - sum(test.get("score", 0) for test in theirs)) < 0.01)

    start = time.perf_counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        agreed = sum(pool.map(agrees, range(count)))
    seconds = (time.perf_counter() - start) * CLASS / count
    print(f"otter   {CLASS:4} uploads {seconds:6.1f} s", f"(from {count})" * (count < CLASS))
    return seconds, agreed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--otter", type=int, default=CLASS, help="uploads to give to otter")
    count = parser.parse_args().otter
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run([BIN / "fairlab", "build", "hw3"], folder)
        ours = grade_class(folder, CLASS).seconds
        theirs, agreed = with_otter(folder, count)
        small, large = (grade_class(folder, size, 0.5) for size in (SMALL_CLASS, LARGE_CLASS))
    growth, swell = large.seconds / small.seconds, large.megabytes / small.megabytes
    return report_targets(
        {
            f"the same score on {agreed} of {count} uploads": agreed == count,
            f"{theirs / ours:.1f} times faster, at least 10": theirs / ours >= LEAST_SPEED_UP,
            f"ten times the class takes {growth:.1f} times as long": growth <= 10,
            f"and {swell:.2f} times the memory": swell <= FLAT,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
