"""Build a course's units: make each in memory, or take it from the cache, then write them all."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder.build.assignments import refresh_assignment
from autograder.build.cache import CacheEntry
from autograder.build.cautions import cautions
from autograder.build.contradictions import check_for_contradictions
from autograder.build.fingerprints import (
    OtherFiles,
    answers_fingerprint,
    digest_of,
    source_fingerprint,
)
from autograder.build.leaks import check_for_leaks
from autograder.build.notebook import build_notebook, notebook_bytes
from autograder.build.output import Files, write_files, zip_bytes
from autograder.build.summary import UnitSummary, summarize
from autograder.build.unit_build import UnitBuild
from autograder.course import Course
from autograder.errors import FairlabError
from autograder.units.load import load_unit
from autograder.vectors import vectors_fingerprint
from shared.embeddings import Embedding


@dataclass(frozen=True)
class BuiltUnit:
    """What a build makes of one unit."""

    name: str
    dist: Files  # the two zips, the solution notebook, and any pages
    assignment: Files
    summary: UnitSummary

    @property
    def student_zip(self) -> bytes:
        return self.dist[f"{self.name}-student.zip"]

    @property
    def stub(self) -> bytes:
        return self.assignment[f"{self.name}.ipynb"]

    @property
    def solution(self) -> bytes:
        return self.dist[f"{self.name}-solution.ipynb"]

    def to_files(self) -> Files:
        return {
            **{f"dist/{name}": content for name, content in self.dist.items()},
            **{f"assignment/{name}": content for name, content in self.assignment.items()},
            "summary.json": self.summary.model_dump_json().encode(),
        }

    @classmethod
    def from_files(cls, name: str, files: Files) -> "BuiltUnit":
        def inside(folder: str) -> Files:
            return {n.removeprefix(folder): c for n, c in files.items() if n.startswith(folder)}

        summary = UnitSummary(**json.loads(files["summary.json"]))
        return cls(name, inside("dist/"), inside("assignment/"), summary)


def build_unit(course: Course, name: str, vectors: Embedding | None = None) -> BuiltUnit:
    """Build and check one unit in memory, or return an earlier build from the same inputs."""
    other_files = OtherFiles(course.root_of(name))
    sources = source_fingerprint(course, name)
    # Warnings name the course's file.
    facts = [sources, answers_fingerprint(course), vectors_fingerprint(vectors), str(course.file)]
    entry = CacheEntry(name, "build", digest_of({}, facts), other_files)
    if files := entry.load():
        return BuiltUnit.from_files(name, files)
    with other_files.watching():
        build = UnitBuild(load_unit(course, name), vectors, other_files)
        built = _checked(build)
    if source_fingerprint(course, name) != sources:
        raise FairlabError(f"A file of {name} changed while it was being built. Build it again.")
    if not built.summary.warnings:
        build.keep_cases()
    entry.store(built.to_files())
    return built


def write_units(course: Course, units: Iterable[BuiltUnit], out: Path) -> None:
    """Write each unit's zips and solution into `out`, and bring assignments/ up to date."""
    units = list(units)
    write_files(out, {f"{u.name}/{name}": data for u in units for name, data in u.dist.items()})
    if course.folder and course.has_own_file:
        for unit in units:
            refresh_assignment(course.folder / "assignments" / unit.name, unit.assignment)


def _checked(build: UnitBuild) -> BuiltUnit:
    name = build.unit.name
    unchecked = check_for_contradictions(build)
    student = build.student()
    check_for_leaks(build, student)
    warnings = [str(warning) for warning in [*unchecked, *cautions(build, student)]]
    dist = {
        f"{name}-student.zip": zip_bytes(student),
        f"{name}-autograder.zip": zip_bytes(build.autograder()),
        f"{name}-solution.ipynb": notebook_bytes(build_notebook(build.unit, solved=True)),
    }
    return BuiltUnit(name, dist, build.assignment, summarize(build.unit, warnings))
