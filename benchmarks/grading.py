"""One cold grading of each unit: run_autograder and `fairlab grade` beside `otter run`."""

import json
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from autograder.course import BUNDLED, open_course
from benchmarks.commands import BIN, Command, otter_run, run
from benchmarks.measuring import report_targets

LEAST_SPEED_UP = {unit: 3.5 if unit == "hw3" else 6 for unit in open_course(BUNDLED).units}
LEAST_FOR_THE_COMMAND = {"lab5": 7}  # 5 for the others
MOST_MEGABYTES = 450
REPEATS = 3
TORCH_ALONE = "import os, torch; os._exit(0)"


def compare(unit: str, folder: Path) -> dict[str, bool]:
    """Print a unit's times and memory, and return whether each target is met."""
    autograder = folder / f"dist/{unit}/{unit}-autograder.zip"
    notebook = folder / f"dist/{unit}/{unit}-solution.ipynb"
    root = folder / unit
    shutil.unpack_archive(autograder, root / "source")
    (root / "submission").mkdir()
    shutil.copy(notebook, root / "submission")
    run([sys.executable, "-m", "compileall", root / "source/files"], folder)  # as setup.sh does
    commands: dict[str, Command] = {
        "zip": ["bash", str(root / "source/run_autograder"), str(root)],
        "grade": [BIN / "fairlab", "grade", unit, notebook, "--out", root / "grade"],
        "otter": otter_run(autograder, notebook, root / "otter"),
    }
    rounds = [{n: run(c, folder).seconds for n, c in commands.items()} for _ in range(REPEATS)]
    seconds = {name: statistics.median(times[name] for times in rounds) for name in commands}
    megabytes = {name: run(command, folder, 0.01).megabytes for name, command in commands.items()}
    ours, theirs = (
        json.loads((root / n / "results.json").read_text()) for n in ("results", "otter")
    )
    same = abs(ours["score"] - sum(test.get("score", 0) for test in theirs["tests"])) < 0.01
    for name in commands:
        print(f"{unit:5} {name:8} {seconds[name]:6.2f} s {megabytes[name]:5.0f} MB", flush=True)
    speed_up, of_command = (seconds["otter"] / seconds[name] for name in ("zip", "grade"))
    least = LEAST_FOR_THE_COMMAND.get(unit, 5)
    return {
        f"{unit}: both give {ours['score']:g} points": same,
        f"{unit}: {speed_up:.1f} times faster, at least {LEAST_SPEED_UP[unit]}": (
            speed_up >= LEAST_SPEED_UP[unit]
        ),
        f"{unit}: `fairlab grade` {of_command:.1f} times faster, at least {least}": of_command
        >= least,
        f"{unit}: under {MOST_MEGABYTES} MB": max(megabytes["zip"], megabytes["grade"])
        < MOST_MEGABYTES,
    }


def main() -> int:
    targets: dict[str, bool] = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run([BIN / "fairlab", "build"], folder)
        for unit in LEAST_SPEED_UP:
            targets |= compare(unit, folder)
        floor = [run([sys.executable, "-c", TORCH_ALONE], folder).seconds for _ in range(REPEATS)]
    print(f"Importing torch, alone: {statistics.median(floor):.2f} s")
    return report_targets(targets)


if __name__ == "__main__":
    sys.exit(main())
