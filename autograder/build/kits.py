"""The files of a unit's assignment folder, student zip and autograder zip."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.build import libraries
from autograder.build.notebook import build_notebook, headed, imports_of, notebook_bytes
from autograder.build.record import record_hidden, record_public
from autograder.build.templates import render
from autograder.build.unit import Unit, authored_code, import_authored
from autograder.course import BUNDLED
from shared.embeddings import Embedding
from shared.feedback.cases import CaseSet
from shared.feedback.suite import CASES_FOLDER, FORMAT
from shared.feedback.verdict import shares
from shared.reading.written import ANSWER_LABEL, opening

Files = dict[str, bytes]
OTTER_CONFIG = {"show_hidden": True, "force_public_test_summary": False}


class Kit:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.stub = build_notebook(unit, solved=False)

    @cached_property
    def public(self) -> dict[str, CaseSet]:
        unit = self.unit
        present = [name for name in unit.questions if name in {*unit.items, *unit.ungraded}]
        return {name: record_public(unit, unit.questions[name]) for name in present}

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
        return {
            **self.assignment(),
            **_package_files("shared"),
            **{f"data/{name}": content for name, content in self._assets(vectors).items()},
            "README.md": render("README.md", unit=self.unit).encode(),
            "requirements.txt": libraries.student_requirements(self.unit).encode(),
            "start.py": (Path(__file__).parent / "templates" / "start.py").read_bytes(),
        }

    def autograder(self) -> Files:
        unit = self.unit
        modules = [*libraries.grader_libraries(unit), *libraries.FOR_RUNNER]
        torch = "torch" in modules and libraries.pinned(["torch"]).split()[0]
        code = _package_files("shared") | _package_files("autograder/runner")
        code["autograder/__init__.py"] = b""
        files = {
            "setup.sh": render("setup.sh", torch=torch, modules=modules).encode(),
            "run_autograder": render("run_autograder").encode(),
            "requirements.txt": libraries.image_requirements(unit).encode(),
            "constraints.txt": libraries.LOCK.read_bytes(),
            "otter_config.json": _json(OTTER_CONFIG),
            f"{CASES_FOLDER}/grading.json": _json(self._grading()),
            **{f"files/{name}": content for name, content in code.items()},
            **self._public_cases(),
        }
        for name, cases in self.hidden.items():
            files[f"{CASES_FOLDER}/{name}.hidden.json"] = json.dumps(cases.to_json()).encode()
            item = unit.items[name]
            # Otter adds up every test that it finds, so an unscored question has none.
            if not item.optional or unit.extra_credit:
                points = dict(
                    zip(cases.checks, shares(item.points, len(cases.checks)), strict=True)
                )
                test = render("otter_test.py", question=name, shares=points)
                files[f"tests/{name}.py"] = test.encode()
        return files

    def _public_cases(self) -> Files:
        files = {f"{name}.public.json": _json(c.to_json(), 2) for name, c in self.public.items()}
        files |= {"unit.json": _json(self._manifest(), 2)}
        files |= {"checks.py": self.unit.checks_source.encode()}
        return {f"{CASES_FOLDER}/{name}": content for name, content in files.items()}

    def _manifest(self) -> dict[str, Any]:
        unit = self.unit
        imports = []
        for cell in self.stub.cells:
            with suppress(SyntaxError):
                imports += imports_of(cell.source) if cell.cell_type == "code" else []
        written = [replace(i, prompt=headed(unit, i, i.prompt)) for i in unit.written_items]
        openings = dict.fromkeys(opening(cell.source) for cell in self.stub.cells)
        return {
            "format": FORMAT,
            "unit": unit.name,
            "title": unit.title,
            "libraries": libraries.grader_libraries(unit),
            "answers": list(self.public),
            "questions": [asdict(item) for item in unit.code_items],
            "written": [asdict(item) for item in written],
            "imports": dict(imports),
            "openings": [line for line in openings if line != ANSWER_LABEL],
        }

    def _grading(self) -> dict[str, Any]:
        unit, settings = self.unit, self.unit.course.settings
        return {
            "fingerprint": unit.course.fingerprint(unit.name),
            "course": settings.name,
            "visibility": settings.unit(unit.name).visibility or settings.visibility,
            "extra_credit": unit.extra_credit,
            "limits": {name: settings.limits_of(unit.name, name) for name in self.hidden},
            "references": {name: unit.source.standalone(name) for name in self.public},
            "rubrics": {i.name: unit.written[i.name].model_dump() for i in unit.written_items},
        }

    def _assets(self, vectors: Embedding | None) -> Files:
        unit = self.unit
        if not unit.source.path.with_name("assets.py").is_file():
            return {}
        module = import_authored(unit.course, f"solutions.{unit.name}.assets")
        with authored_code(f"computing {unit.name}'s data"):
            return dict(module.build_assets(vectors))


def _package_files(package: str) -> Files:
    paths = {p.relative_to(BUNDLED).as_posix(): p for p in (BUNDLED / package).rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and "__pycache__" not in name and "/." not in name
    }


def _json(data: Any, levels: int = 1) -> bytes:
    return f"{_spread(data, levels, '')}\n".encode()


def _spread(data: Any, levels: int, indent: str) -> str:
    """JSON with a line for each item of the top `levels`, so that a diff shows one case a line."""
    if not levels or not data or not isinstance(data, dict | list):
        return json.dumps(data)
    keys = [f"{json.dumps(key)}: " if isinstance(data, dict) else "" for key in data]
    items = data.values() if isinstance(data, dict) else data
    inner = indent + " "
    lines = [inner + k + _spread(v, levels - 1, inner) for k, v in zip(keys, items, strict=True)]
    opener, closer = "{}" if isinstance(data, dict) else "[]"
    return f"{opener}\n" + ",\n".join(lines) + f"\n{indent}{closer}"
