"""The files of a unit's assignment folder, student zip and autograder zip."""

from functools import cached_property
from pathlib import Path

from autograder.build import libraries
from autograder.build.assets import data_files
from autograder.build.grader_zip import grader_files
from autograder.build.json_text import json_bytes
from autograder.build.manifest import manifest
from autograder.build.notebook import build_notebook, notebook_bytes
from autograder.build.packages import Files, shared_package
from autograder.build.record import record_hidden, record_public
from autograder.build.templates import render
from autograder.units.unit import Unit
from shared.desk import checksums
from shared.embeddings import Embedding
from shared.feedback.cases import CaseSet
from shared.feedback.suite import CASES_FOLDER


class UnitBuild:
    """Everything that is built from one unit."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.stub = build_notebook(unit, solved=False)

    @cached_property
    def public(self) -> dict[str, CaseSet]:
        unit = self.unit
        return {name: record_public(unit, unit.questions[name]) for name in unit.present}

    @cached_property
    def hidden(self) -> dict[str, CaseSet]:
        unit = self.unit
        return {i.name: record_hidden(unit, unit.questions[i.name]) for i in unit.code_items}

    def assignment(self) -> Files:
        """Text and public cases only: the same for every seed and all vectors."""
        files = {f"{self.unit.name}.ipynb": notebook_bytes(self.stub), **self._public_cases()}
        for name in self.public:
            files[f"tests/{name}.py"] = render("otter_test.py", question=name, shares=None).encode()
        return files

    def student(self, vectors: Embedding | None) -> Files:
        package = shared_package(self.unit)
        return {
            **self.assignment(),
            **package,
            checksums.FILE: json_bytes(checksums.checksums(package), 2),
            **data_files(self.unit, vectors),
            "README.md": render("README.md", unit=self.unit).encode(),
            "requirements.txt": libraries.student_requirements(self.unit).encode(),
            "start.py": (Path(__file__).parent / "templates" / "start.py").read_bytes(),
        }

    def autograder(self, vectors: Embedding | None = None) -> Files:
        data = data_files(self.unit, vectors)
        return grader_files(self.unit, self.hidden, data) | self._public_cases()

    def _public_cases(self) -> Files:
        files = {f"{n}.public.json": json_bytes(c.to_json(), 2) for n, c in self.public.items()}
        files["unit.json"] = json_bytes(manifest(self.unit, self.stub, self.unit.present), 2)
        files["checks.py"] = self.unit.checks_source.encode()
        return {f"{CASES_FOLDER}/{name}": content for name, content in files.items()}
