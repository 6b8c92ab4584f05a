"""Time a student's checks of wrong answers, and the hand-in, in a real kernel.

It runs on Lab 4 as it is, and again with added cells that make the notebook ten times as long.
"""

import json
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from benchmarks.commands import BIN, run
from benchmarks.measuring import report_targets
from benchmarks.run_all import cpu_seconds_of

UNIT, WRONG_ANSWERS = "lab4", 8
MOST_SECONDS = {"the slowest check": 3, "the hand-in": 10}


def wrong_answers() -> list[dict[str, str]]:
    """Return one wrong answer to each of the first few questions."""
    pool = json.loads(Path(__file__).with_name("wrong_answers.json").read_bytes())
    by_question = {each["question"]: each for each in pool if each["unit"] == UNIT}
    return list(by_question.values())[:WRONG_ANSWERS]


def lengthened(notebook: NotebookNode, times: int) -> NotebookNode:
    """Add a student's notes and helpers above the last two cells, to `times` the cells in all."""
    notebook.cells[-2:-2] = [
        new_markdown_cell(f"Note {n}. The gap is wider.")
        if n % 2
        else new_code_cell(f"def helper_{n}(values):\n    return np.mean(values) + {n}")
        for n in range((times - 1) * len(notebook.cells))
    ]
    return notebook


def measure(notebook: NotebookNode, folder: Path) -> dict[str, tuple[float, float]]:
    """Return the seconds of each wait, by the clock and of CPU."""
    nbformat.write(notebook, folder / f"{UNIT}.ipynb")
    client = NotebookClient(notebook, timeout=900, resources={"metadata": {"path": folder}})
    with client.setup_kernel():
        kernel = psutil.Process(client.km.provisioner.pid)  # type: ignore[union-attr]

        def timed(source: str) -> tuple[float, float]:
            start, before = time.perf_counter(), cpu_seconds_of(kernel)
            client.execute_cell(new_code_cell(source), len(notebook.cells) - 1)
            return time.perf_counter() - start, cpu_seconds_of(kernel) - before

        *cells, last = [cell for cell in notebook.cells if cell.cell_type == "code"]
        # otter's tag is on the experiments, which no answer needs.
        needed = [cell for cell in cells if "otter_ignore" not in cell.metadata.get("tags", [])]
        timed("\n".join(cell.source for cell in needed))
        checks = []
        for each in wrong_answers():
            name = each["question"]
            timed(f"right = {name}\n{each['source']}")
            checks.append(timed(f"grader.check({name!r})"))
            timed(f"{name} = right")
        hand_in = timed(last.source)
    (folder / f"{UNIT}-upload.zip").unlink()  # which fails if none was written
    return {
        "the median check": statistics.median_high(checks),
        "the slowest check": max(checks),
        "the hand-in": hand_in,
    }


def main() -> int:
    targets = {}
    with tempfile.TemporaryDirectory() as scratch:
        built, folder = Path(scratch, "dist"), Path(scratch, "student")
        run([BIN / "fairlab", "build", UNIT, "--out", built], Path(__file__).parents[1])
        shutil.unpack_archive(built / UNIT / f"{UNIT}-student.zip", folder)
        for times in (1, 10):
            notebook = lengthened(nbformat.read(built / UNIT / f"{UNIT}-solution.ipynb", 4), times)
            size = f"{len(notebook.cells)} cells"
            for what, (seconds, cpu_seconds) in measure(notebook, folder).items():
                print(f"{size}, {what}: {seconds:.1f} s ({cpu_seconds:.1f} CPU s)", flush=True)
                if most := MOST_SECONDS.get(what):
                    targets[f"{size}, {what} in {most} s: {seconds:.1f} s"] = seconds <= most
    return report_targets(targets)


if __name__ == "__main__":
    sys.exit(main())
