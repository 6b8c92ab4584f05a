"""Unpack the tests to grade with: those of an autograder zip, or of the course as it is now."""

import json
import multiprocessing
import tempfile
import zipfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from autograder.build.fingerprints import OtherFiles, source_fingerprint
from autograder.build.output import write_files
from autograder.course import SEED_FILE, Course
from autograder.errors import FairlabError
from autograder.runner.grading import Grading
from shared.feedback.suite import CASES_FOLDER


class NoSeed(FairlabError):
    """There is no seed to draw the hidden cases from. Only a build or `init` makes one."""


@contextmanager
def current_tests(course: Course, unit: str, autograder: Path | None) -> Iterator[Grading]:
    """Yield the tests in the zip `autograder`, or with None, those that a build would make now."""
    if autograder is None:
        _require_a_seed(course)
        autograder = _zip_if_current(course, unit)
    elif "fingerprint" not in _settings_in(autograder):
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


def _require_a_seed(course: Course) -> None:
    if course.folder is None:
        raise NoSeed(
            "There is no course in this folder, so nothing was graded. Run this in the course's "
            "folder, or give --course DIR, or give --autograder with the unit's autograder zip."
        )
    if not course.settings.seed:
        raise NoSeed(
            f"This course has no seed, so nothing was graded. Get {SEED_FILE} from whoever built "
            "the zips, or give --autograder with the unit's autograder zip. For a new course, "
            "run `fairlab build` first."
        )


def _zip_if_current(course: Course, unit: str) -> Path | None:
    """Return the unit's autograder zip in dist/, if nothing that it was built from has changed."""
    path = course.roots[0] / "dist" / unit / f"{unit}-autograder.zip"
    settings = _settings_in(path)
    if settings.get("sources") != source_fingerprint(course, unit):
        return None
    return path if OtherFiles(course.root_of(unit)).are_unchanged(settings["other_files"]) else None


def _is_needed(name: str) -> bool:
    """Return True for the cases, and for the data and the library that an answer may use."""
    return name.startswith((f"{CASES_FOLDER}/", "files/data/", "files/shared/"))


def _settings_in(autograder: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(autograder) as archive:
            return dict(json.loads(archive.read(f"{CASES_FOLDER}/grading.json")))
    except (OSError, KeyError, ValueError, zipfile.BadZipFile):
        return {}


def _record(course: Course, unit: str, folder: Path) -> None:
    from autograder.build.unit_build import UnitBuild
    from autograder.units.load import load_unit

    other_files = OtherFiles(course.root_of(unit))
    with other_files.watching():
        files = UnitBuild(load_unit(course, unit), None, other_files).autograder()
    write_files(folder, {name: files[name] for name in filter(_is_needed, files)})
