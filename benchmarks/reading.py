"""Time the reading of a notebook's cells and written answers, beside nbformat's reading of it."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import nbformat

from benchmarks.measuring import report_targets
from shared.notebook.cells import notebook_cells
from shared.notebook.handout import Handout
from shared.notebook.matching import untouched_code
from shared.notebook.tags import PLACEHOLDER
from shared.notebook.writing import read_writing

KIT = Path(__file__).parents[1] / "assignments/hw3"
SIZES = (0, 1_000, 4_800)  # in cells; 0 stands for the notebook with none added
SENTENCE = "The threshold costs the poorer group most of its loans, as the plot above shows."


def notebook_with(size: int) -> bytes:
    """Return HW3, answered, with prose and code added evenly until it has `size` cells."""
    notebook = json.loads((KIT / "hw3.ipynb").read_text("utf-8").replace(PLACEHOLDER, SENTENCE))
    provided = len(notebook["cells"])
    for number in range(size - provided):
        cell: dict[str, object] = {"id": f"own{number}", "metadata": {}}
        if number % 2:
            cell |= {"cell_type": "markdown", "source": f"Note {number}. {SENTENCE}"}
        else:
            cell |= {"cell_type": "code", "source": f"x{number} = {number} + 1"}
            cell |= {"outputs": [], "execution_count": None}
        notebook["cells"].insert(number * 7919 % len(notebook["cells"]), cell)
    return json.dumps(notebook).encode()


def read(content: bytes) -> None:
    handout, cells = Handout.load(KIT), notebook_cells(content)
    untouched_code(cells, handout)
    read_writing(cells, handout, lambda _: None)


def read_with_nbformat(content: bytes) -> None:
    nbformat.reads(content.decode(), as_version=4)


def cpu_seconds(reader: Callable[[bytes], None], content: bytes) -> float:
    """Return the least CPU time of five readings."""
    times = []
    for _ in range(5):
        start = time.process_time()
        reader(content)
        times.append(time.process_time() - start)
    return min(times)


def main() -> int:
    seconds = {}
    for size in SIZES:
        content = notebook_with(size)
        seconds[size], peer = cpu_seconds(read, content), cpu_seconds(read_with_nbformat, content)
        count = len(notebook_cells(content))
        print(f"{count:5} cells: {seconds[size] * 1000:5.0f} CPU ms; nbformat {peer * 1000:5.0f}")
    return report_targets(
        {
            "HW3 is read within 30 ms": seconds[0] < 0.03,
            "time grows no faster than size": seconds[4_800] < 1.2 * 4.8 * seconds[1_000],
        }
    )


if __name__ == "__main__":
    sys.exit(main())
