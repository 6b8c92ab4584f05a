"""The tests to grade with: those of an autograder zip, or of the course as it is now."""

import json
import multiprocessing
import tempfile
import zipfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from autograder.course import Course
from autograder.errors import FairlabError
from autograder.runner.grading import Grading
from shared.feedback.suite import CASES_FOLDER

_SETTINGS = f"{CASES_FOLDER}/grading.json"


@contextmanager
def current_tests(course: Course, unit: str, autograder: Path | None) -> Iterator[Grading]:
    if autograder is None:
        built = (course.folder or Path()) / "dist" / unit / f"{unit}-autograder.zip"
        autograder = built if course.fingerprint(unit) == _fingerprint(built) else None
    elif _fingerprint(autograder) is None:
        raise FairlabError(f"{autograder} is not an autograder zip that fairlab built.")
    with tempfile.TemporaryDirectory(prefix="fairlab-tests-") as folder:
        if autograder is None:
            # Apart, so that neither torch nor a reference answer stays in this process.
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
                pool.submit(_record, course, unit, Path(folder)).result()
        else:
            with zipfile.ZipFile(autograder) as archive:
                archive.extractall(folder, [n for n in archive.namelist() if _is_needed(n)])
        grading = Grading(Path(folder))
        if grading.unit != unit:
            raise FairlabError(f"{autograder} grades {grading.unit}, not {unit}.")
        yield grading


def _is_needed(name: str) -> bool:
    """The cases, and the data and the library that an answer may use."""
    return name.startswith((f"{CASES_FOLDER}/", "files/data/", "files/shared/"))


def _fingerprint(path: Path) -> str | None:
    try:
        with zipfile.ZipFile(path) as archive:
            return str(json.loads(archive.read(_SETTINGS))["fingerprint"])
    except (OSError, KeyError, ValueError, zipfile.BadZipFile):
        return None


def _record(course: Course, unit: str, folder: Path) -> None:
    from autograder.build.output import write_files
    from autograder.build.unit_build import UnitBuild
    from autograder.units.load import load_unit

    files = UnitBuild(load_unit(course, unit)).autograder()
    write_files(folder, {name: files[name] for name in filter(_is_needed, files)})
