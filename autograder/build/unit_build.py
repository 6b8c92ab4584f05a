"""Assemble the files of a unit's assignment folder, student zip and autograder zip."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.build import libraries
from autograder.build.assets import data_files
from autograder.build.cache import CacheEntry
from autograder.build.fingerprints import OtherFiles, source_fingerprint
from autograder.build.grader_zip import grader_files
from autograder.build.json_text import json_bytes
from autograder.build.manifest import manifest
from autograder.build.notebook import build_notebook, notebook_bytes
from autograder.build.output import Files
from autograder.build.packages import shared_package
from autograder.build.record import record_hidden, record_public
from autograder.build.templates import render
from autograder.build.value_files import BANK, form_files, seeded_files
from autograder.units.unit import Unit
from shared.desk import checksums
from shared.embeddings import Embedding
from shared.feedback.cases import CaseSet
from shared.feedback.suite import CASES_FOLDER, load_checks


class UnitBuild:
    """The files that are built from one unit, each made when it is first asked for."""

    def __init__(
        self, unit: Unit, vectors: Embedding | None = None, other_files: OtherFiles | None = None
    ) -> None:
        self.unit = unit
        self.vectors = vectors
        self.stub = build_notebook(unit, solved=False)
        self._other_files = other_files or OtherFiles(unit.source.root)
        key = source_fingerprint(unit.course, unit.name, prose=False)
        self._entry = CacheEntry(unit.name, "cases", key, self._other_files)
        self._kept_cases = self._entry.load() or {}

    @property
    def has_checked_cases(self) -> bool:
        """Return True if the cases come from an earlier build that found no fault in them.

        Only prose has changed since, so a check that reads no prose need not run again.
        """
        return bool(self._kept_cases)

    def keep_cases(self) -> None:
        """Cache the recorded cases. Call this only once they have passed every check."""
        if not self.has_checked_cases:
            self._entry.store(self._public_files | self._hidden_files)

    @cached_property
    def public(self) -> dict[str, CaseSet]:
        if self.has_checked_cases:
            return {name: self._kept(name, "public") for name in self.unit.present}
        unit = self.unit
        return {name: record_public(unit, unit.questions[name]) for name in unit.present}

    @cached_property
    def hidden(self) -> dict[str, CaseSet]:
        unit, names = self.unit, [name for name in self.unit.items if name in self.unit.questions]
        if not unit.course.settings.seed:
            raise ValueError("Hidden cases need a course with a seed.")
        if self.has_checked_cases:
            return {name: self._kept(name, "hidden") for name in names}
        return {name: record_hidden(unit, unit.questions[name]) for name in names}

    def stored(self, question: str, audience: str) -> dict[str, Any]:
        """Return a question's "public" or "hidden" cases as the JSON that goes into the zips."""
        files = self._public_files if audience == "public" else self._hidden_files
        return dict(json.loads(files[_file_of(question, audience)]))

    @cached_property
    def assignment(self) -> Files:
        """Return the stub and its public tests, which depend on neither the seed nor vectors."""
        files = {f"{self.unit.name}.ipynb": notebook_bytes(self.stub), **self._for_all_graders}
        for name in [*self.public, *self.unit.kept_values]:
            files[f"tests/{name}.py"] = render("otter_test.py", question=name, shares=None).encode()
        return files

    def student(self) -> Files:
        return {
            **self.assignment,
            **self._library,
            checksums.FILE: json_bytes(checksums.checksums(self._library), 2),
            **self._data,
            "README.md": render("README.md", unit=self.unit).encode(),
            "requirements.txt": libraries.student_requirements(self.unit).encode(),
            "start.py": (Path(__file__).parent / "templates" / "start.py").read_bytes(),
        }

    def autograder(self) -> Files:
        cases = self._for_all_graders | self._hidden_files | self.truths
        for_answers = self._library | self._data
        return grader_files(self.unit, self.hidden, cases, for_answers, self._other_files)

    @cached_property
    def _library(self) -> Files:
        return shared_package(self.unit)

    @cached_property
    def _data(self) -> Files:
        bank = {name: content for name, content in self._seeded.items() if name == BANK}
        return data_files(self.unit, self.vectors, self._other_files) | bank

    @property
    def truths(self) -> Files:
        """Return the files that hold what each value is scored against."""
        return {name: content for name, content in self._seeded.items() if name != BANK}

    @cached_property
    def _seeded(self) -> Files:
        return seeded_files(self.unit, self._other_files)

    @cached_property
    def _for_all_graders(self) -> Files:
        """Return the public cases, with the manifest and the checks that judge them."""
        description = manifest(self.unit, self.stub, self.unit.present)
        return {
            **self._public_files,
            **form_files(self.unit),
            f"{CASES_FOLDER}/unit.json": json_bytes(description, 2),
            f"{CASES_FOLDER}/checks.py": self.unit.checks_source.encode(),
        }

    @cached_property
    def _public_files(self) -> Files:
        files = {_file_of(name, "public"): cases for name, cases in self.public.items()}
        return {n: self._kept_cases.get(n) or json_bytes(c.to_json(), 2) for n, c in files.items()}

    @cached_property
    def _hidden_files(self) -> Files:
        files = {_file_of(name, "hidden"): cases for name, cases in self.hidden.items()}
        return {
            name: self._kept_cases.get(name) or json.dumps(cases.to_json()).encode()
            for name, cases in files.items()
        }

    def _kept(self, question: str, audience: str) -> CaseSet:
        stored = json.loads(self._kept_cases[_file_of(question, audience)])
        return CaseSet.from_json(stored, load_checks(self.unit.checks_source))


def _file_of(question: str, audience: str) -> str:
    return f"{CASES_FOLDER}/{question}.{audience}.json"
