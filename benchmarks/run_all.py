"""Time Run All of each solved notebook, twice in one kernel, and name its slowest cells.

The first time includes the kernel's start. Name units on the command line to time only those.
"""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import nbformat
import psutil
from nbclient import NotebookClient

from benchmarks.commands import BIN, run
from benchmarks.measuring import report_targets

TARGET_SECONDS = {"hw3": 35, "lab4": 15, "lab5": 15, "lab6": 15, "lab7": 15}
LONGEST_SILENT_SECONDS = 3
SLOWEST_SHOWN = 5
PROGRESS_BAR_MARK = "100%|"  # how tqdm draws a finished bar


class CellTime(NamedTuple):
    number: int
    opening: str
    seconds: float
    cpu_seconds: float
    has_progress_bar: bool


def cpu_seconds_of(kernel: psutil.Process) -> float:
    """Return the CPU time of a kernel, with that of the processes that it has waited for."""
    used = kernel.cpu_times()
    return float(used.user + used.system + used.children_user + used.children_system)


def time_cells(client: NotebookClient, kernel: psutil.Process) -> list[CellTime]:
    """Run each code cell of the client's notebook in order, and return what each took."""
    times = []
    for index, cell in enumerate(client.nb.cells):
        if cell.cell_type != "code":
            continue
        start, cpu_before = time.perf_counter(), cpu_seconds_of(kernel)
        client.execute_cell(cell, index)
        seconds, cpu_seconds = time.perf_counter() - start, cpu_seconds_of(kernel) - cpu_before
        has_bar = any(PROGRESS_BAR_MARK in output.get("text", "") for output in cell.outputs)
        opening = " ".join(cell.source.split())[:60]
        times.append(CellTime(index + 1, opening, seconds, cpu_seconds, has_bar))
    return times


def print_slowest(title: str, times: list[CellTime]) -> None:
    seconds, cpu_seconds = sum(t.seconds for t in times), sum(t.cpu_seconds for t in times)
    print(f"{title}: its cells take {seconds:.1f} s ({cpu_seconds:.1f} CPU s)")
    for cell in sorted(times, key=lambda cell: -cell.cpu_seconds)[:SLOWEST_SHOWN]:
        bar = ", with a progress bar" if cell.has_progress_bar else ""
        cost = f"{cell.seconds:.1f} s ({cell.cpu_seconds:.1f} CPU s){bar}"
        print(f"    cell {cell.number}, {cost}: {cell.opening}")


def time_unit(unit: str, built: Path, folder: Path) -> dict[str, bool]:
    """Time a unit's solution in its unzipped student folder, and return the targets' verdicts."""
    shutil.unpack_archive(built / f"{unit}-student.zip", folder)
    path = shutil.copy(built / f"{unit}-solution.ipynb", folder / f"{unit}.ipynb")
    notebook = nbformat.read(path, 4)
    client = NotebookClient(notebook, timeout=900, resources={"metadata": {"path": folder}})
    start = time.perf_counter()
    with client.setup_kernel():
        kernel = psutil.Process(client.km.provisioner.pid)  # type: ignore[union-attr]
        first = time_cells(client, kernel)
        seconds = time.perf_counter() - start
        second = time_cells(client, kernel)
    print_slowest(f"{unit}, first Run All", first)
    print_slowest(f"{unit}, second Run All", second)
    target = TARGET_SECONDS[unit]
    silent = max(cell.seconds for cell in second if not cell.has_progress_bar)
    return {
        f"{unit}: Run All in {target} s: {seconds:.1f} s": seconds <= target,
        f"{unit}: again, no cell over {LONGEST_SILENT_SECONDS} s without a progress bar: "
        f"{silent:.1f} s": silent <= LONGEST_SILENT_SECONDS,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("units", nargs="*", default=list(TARGET_SECONDS), metavar="UNIT")
    units = parser.parse_args().units
    targets: dict[str, bool] = {}
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch, "dist")
        run([BIN / "fairlab", "build", *units, "--out", built], Path(__file__).parents[1])
        for unit in units:
            targets |= time_unit(unit, built / unit, Path(scratch, unit))
    return report_targets(targets)


if __name__ == "__main__":
    sys.exit(main())
