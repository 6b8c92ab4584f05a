"""A class of HW3 uploads: `fairlab grade-class` beside `otter run` on the same cores.

No two uploads have the same text for any function, and each has one wrong answer. Its findings are
typed in, or with --computed worked out by the reference investigation, which then runs when graded.
"""

import argparse
import ast
import json
import os
import random
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from autograder.audit.mutants import Mutant, mutants
from autograder.build.value_cells import SOLUTION_ID
from autograder.course import BUNDLED
from autograder.runner.grading import Grading
from autograder.runner.truths import Truth, truth_for
from autograder.units.source import UnitSource
from benchmarks.commands import BIN, Cost, otter_run, run
from benchmarks.measuring import report_targets
from shared.feedback.datasets import FINDINGS
from shared.feedback.suite import CASES_FOLDER
from shared.feedback.value_form import Stated
from shared.feedback.verdict import judge
from shared.time_limit import TooSlow, time_limit

CLASS, SMALL_CLASS, LARGE_CLASS = 60, 30, 300
LEAST_SPEED_UP, LEAST_WITH_THE_SEARCH = 25, 18
MOST_FOR_A_REGRADE = 1 / 5
FLAT = 1.1
CHANGED_QUESTION = "neutralize"
AUTOGRADER = Path("dist/hw3/hw3-autograder.zip")


def wrong_answers(folder: Path) -> dict[str, list[str]]:
    """Return each required answer's mutants that lose points, less the answers they call."""
    with zipfile.ZipFile(folder / AUTOGRADER) as archive:
        archive.extractall(folder / "tests")
    grading, source = Grading(folder / "tests"), UnitSource(BUNDLED, "hw3")

    def is_wrong(mutant: Mutant, answer: str) -> bool:
        cases = grading.cases(answer, "hidden")
        try:
            with time_limit(5):
                return not judge(cases, cases.run(mutant.function)).passed
        except TooSlow:
            return False  # it would measure the time limit, and neither grader

    def alone(mutant: Mutant, answer: str) -> str:
        others = source.answers.keys() - {answer}
        nodes = ast.parse(mutant.code).body
        return "\n".join(ast.unparse(n) for n in nodes if getattr(n, "name", "") not in others)

    required = [name for name, item in grading.questions.items() if not item.optional]
    required = [name for name in required if name not in grading.values]
    return {n: [alone(m, n) for m in mutants(source, n) if is_wrong(m, n)] for n in required}


def in_own_words(code: str, student: int) -> str:
    """Return the same code, with a statement of this student's in every function."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.body.insert(-1, ast.parse(f"student_{student} = {student}").body[0])
    return ast.unparse(tree)


def make_class(
    folder: Path, size: int, wrong: dict[str, list[str]], computes: bool = False
) -> None:
    (uploads := folder / f"class-{size}").mkdir()
    grading = Grading(folder / "tests")
    answers = UnitSource(BUNDLED, "hw3").answers
    for student in range(size):
        rng = random.Random(student)
        mistaken = rng.choice([name for name in wrong if wrong[name]])
        solution = (folder / "dist/hw3/hw3-solution.ipynb").read_text()
        notebook = json.loads(solution.replace(f'\\"{SOLUTION_ID}\\"', f'\\"{student}\\"'))
        code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        if not computes:
            _type_findings(code, truth_for(grading, FINDINGS, Stated(student_id=str(student))))
        for name in answers:
            cell = next(c for c in code if f"def {name}(" in "".join(c["source"]))
            text = "".join(cell["source"])
            # The cell's helpers stay, since a later answer may use them.
            text += f"\n{rng.choice(wrong[name])}" if name == mistaken else ""
            cell["source"] = in_own_words(_last_definitions(text), student)
        (uploads / f"{student}.ipynb").write_text(json.dumps(notebook))


def _type_findings(code: list[dict[str, Any]], truth: Truth | None) -> None:
    """Put a student's right findings in place of the code that works them out."""
    assert truth
    stated = {key: np.asarray(part).tolist() for key, part in truth.value.items()}
    for cell in code:
        if cell["id"].startswith(f"answer-{FINDINGS}-"):
            cell["source"] = f"{FINDINGS} = {dict(code=truth.code, **stated)!r}"
        elif cell["id"].startswith(f"answer-{FINDINGS}_work-"):
            cell["source"] = ""


def _last_definitions(code: str) -> str:
    nodes = {getattr(node, "name", ast.dump(node)): node for node in ast.parse(code).body}
    return "\n".join(map(ast.unparse, nodes.values()))


def grade_class(
    folder: Path, size: int, out: str, *flags: str, memory_every: float | None = None
) -> Cost:
    arguments = ["grade-class", "hw3", f"class-{size}", "--out", out, *flags]
    cost = run([BIN / "fairlab", *arguments], folder, memory_every)
    memory = f" {cost.megabytes:5.0f} MB" if memory_every else ""
    print(f"fairlab {size:4} uploads {cost.seconds:6.1f} s{memory}", *flags, flush=True)
    return cost


def with_one_question_changed(folder: Path) -> str:
    """Write a copy of the zip in which one question has lost its last hidden case."""
    cases, settings = (
        f"{CASES_FOLDER}/{n}.json" for n in (f"{CHANGED_QUESTION}.hidden", "grading")
    )
    with zipfile.ZipFile(folder / AUTOGRADER) as old:
        files = {name: old.read(name) for name in old.namelist()}
    hidden = json.loads(files[cases])
    for listed in [hidden["cases"], *(mistake["outcomes"] for mistake in hidden["mistakes"])]:
        listed.pop()
    files[cases] = json.dumps(hidden).encode()
    files[settings] = json.dumps(json.loads(files[settings]) | {"fingerprint": "changed"}).encode()
    with zipfile.ZipFile(folder / "changed.zip", "w") as new:
        for name, content in files.items():
            new.writestr(name, content)
    return "changed.zip"


def scores(out: Path) -> list[float]:
    return [json.loads((out / f"{n}/results.json").read_text())["score"] for n in range(CLASS)]


def with_otter(folder: Path, count: int) -> tuple[float, list[float]]:
    """Return the seconds for the whole class, and the scores of its first `count` uploads."""

    def score(student: int) -> float:
        out, upload = folder / f"otter/{student}", folder / f"class-{CLASS}/{student}.ipynb"
        run(otter_run(folder / AUTOGRADER, upload, out), folder)
        tests = json.loads((out / "results.json").read_text())["tests"]
        return float(sum(test.get("score", 0) for test in tests))

    start = time.perf_counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        theirs = list(pool.map(score, range(count)))
    seconds = (time.perf_counter() - start) * CLASS / count
    print(f"otter   {CLASS:4} uploads {seconds:6.1f} s", f"(from {count})" if count < CLASS else "")
    return seconds, theirs


def speed(folder: Path, count: int) -> dict[str, bool]:
    quick = grade_class(folder, CLASS, "quick", "--no-locate").seconds
    full = grade_class(folder, CLASS, "full").seconds
    ours = scores(folder / "quick")
    same = ours == scores(folder / "full")
    changed = with_one_question_changed(folder)
    regrade = grade_class(folder, CLASS, "full", "--autograder", changed).seconds / full
    otter, theirs = with_otter(folder, count)
    agreed = sum(abs(a - b) < 0.015 for a, b in zip(ours, theirs, strict=False))
    return {
        f"the same score as otter on {agreed} of {count} uploads": agreed == count,
        "the same scores with and without --no-locate": same,
        f"{otter / quick:.1f} times faster with --no-locate, at least {LEAST_SPEED_UP}": (
            otter / quick >= LEAST_SPEED_UP
        ),
        f"{otter / full:.1f} times faster with the search, at least {LEAST_WITH_THE_SEARCH}": (
            otter / full >= LEAST_WITH_THE_SEARCH
        ),
        f"a regrade of one question takes {regrade:.2f} of a full run, under a fifth": (
            regrade < MOST_FOR_A_REGRADE
        ),
    }


def growth(folder: Path) -> dict[str, bool]:
    small, large = (
        grade_class(folder, size, f"out-{size}", "--no-locate", memory_every=0.5)
        for size in (SMALL_CLASS, LARGE_CLASS)
    )
    longer, larger = large.seconds / small.seconds, large.megabytes / small.megabytes
    return {
        f"ten times the class takes {longer:.1f} times as long": longer <= 10,
        f"and {larger:.2f} times the memory": larger <= FLAT,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--otter", type=int, default=CLASS, help="uploads to give to otter")
    parser.add_argument("--no-growth", action="store_true", help="leave out the class of 300")
    parser.add_argument("--computed", action="store_true", help="uploads compute their findings")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run([BIN / "fairlab", "init", "."], folder)
        run([BIN / "fairlab", "build", "hw3"], folder)
        wrong = wrong_answers(folder)
        for size in [CLASS] if options.no_growth else [CLASS, SMALL_CLASS, LARGE_CLASS]:
            make_class(folder, size, wrong, options.computed)
        targets = speed(folder, options.otter) | ({} if options.no_growth else growth(folder))
    return report_targets(targets)


if __name__ == "__main__":
    sys.exit(main())
