"""Time what students and authors wait for: start.py's installs, and builds that change little.

The installs download from your package index, into empty folders and with empty caches.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import BIN, ENVIRONMENT, run
from benchmarks.measuring import report_targets

REPEATS = 3


def megabytes_in(*folders: Path) -> float:
    """Return the size of the files in `folders`. One with several names counts once."""
    found = (path.lstat() for folder in folders for path in folder.rglob("*"))
    return sum({status.st_ino: status.st_size for status in found}.values()) / 1e6


def builds(course: Path) -> dict[str, bool]:
    run([BIN / "fairlab", "init", "."], course)
    run([BIN / "fairlab", "new", "lab4", "--copy"], course)
    first = run([BIN / "fairlab", "build"], course).seconds
    again = [run([BIN / "fairlab", "build"], course).seconds for _ in range(REPEATS)]
    notebook, reworded = course / "solutions/lab4/notebook.py", []
    for _ in range(REPEATS):
        text = notebook.read_text(encoding="utf-8")
        notebook.write_text(text.replace("\n# The ", "\n# Here, the ", 1), encoding="utf-8")
        assert "\n# The " in text
        reworded.append(run([BIN / "fairlab", "build", "lab4"], course).seconds)
    unchanged, after_rewording = statistics.median(again), statistics.median(reworded)
    print(f"A first build of every unit: {first:.1f} s")
    return {
        f"a build with nothing changed in 3 s: {unchanged:.1f} s": unchanged <= 3,
        f"Lab 4 after rewording in 2 s: {after_rewording:.1f} s": after_rewording <= 2,
    }


def installs(course: Path, student: Path) -> dict[str, bool]:
    """Time start.py until JupyterLab has started, and printed its version."""
    ENVIRONMENT.update(
        FAIRLAB_HOME=str(student / "home"), UV_CACHE_DIR=str(student / "uv"), PIP_NO_CACHE_DIR="1"
    )
    python = Path(sys.executable).resolve()  # outside this environment, as a student's is
    seconds, sizes = [], []
    for unit in ("lab7", "lab4"):
        shutil.unpack_archive(course / f"dist/{unit}/{unit}-student.zip", student / unit)
        seconds.append(run([python, "start.py", "--version"], student / unit).seconds)
        sizes.append(megabytes_in(student / "home", student / "uv"))
    more = sizes[1] - sizes[0]

    run([python, "-m", "venv", "plain"], student)
    with_pip = run(["plain/bin/pip", "install", "-r", "lab7/requirements.txt"], student).seconds
    print(f"Lab 7's libraries: {sizes[0]:.0f} MB. With pip alone: {with_pip:.1f} s")
    return {
        f"a first start.py, for Lab 7, in 15 s: {seconds[0]:.1f} s": seconds[0] <= 15,
        f"the next, for Lab 4, in 5 s: {seconds[1]:.1f} s": seconds[1] <= 5,
        f"the next in under 100 MB more: {more:.0f} MB": more < 100,
    }


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        course, student = Path(scratch, "course"), Path(scratch, "student")
        course.mkdir()
        student.mkdir()
        ENVIRONMENT["FAIRLAB_CACHE"] = str(Path(scratch, "cache"))
        return report_targets(builds(course) | installs(course, student))


if __name__ == "__main__":
    sys.exit(main())
