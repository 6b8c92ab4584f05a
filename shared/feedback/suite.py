"""Read a unit's tests from disk: the folder tests/cases of a student or autograder zip."""

import json
import sys
import types
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from shared.feedback.cases import CaseSet
from shared.feedback.datasets import BANK_FILE
from shared.feedback.source import CHECKS_FILE
from shared.feedback.value_form import Form

FORMAT = 2
CASES_FOLDER = "tests/cases"


@dataclass(frozen=True)
class Item:
    """A code question or a written one, as the notebook lists it."""

    name: str
    number: str
    title: str
    points: float
    optional: bool
    prompt: str = ""


def load_checks(source: str) -> dict[str, Any]:
    """Run the text of a unit's checks.py, and return the names that it defines."""
    module = types.ModuleType("_fairlab_checks")
    sys.modules[module.__name__] = module  # dataclasses look their module up
    exec(compile(source, CHECKS_FILE, "exec"), vars(module))
    return vars(module)


def kit_folder() -> Path:
    """Find the unzipped student zip: around the `shared` package, here, or on the import path."""
    for folder in (Path(__file__).parents[2], Path.cwd(), *map(Path, sys.path)):
        if (folder / CASES_FOLDER / "unit.json").is_file():
            return folder
    raise FileNotFoundError(
        f"The checks ({CASES_FOLDER}) are not in {Path.cwd()}. Unzip the whole student zip, "
        "and open the notebook from that folder."
    )


class Suite:
    """The questions of one unit, and their public cases."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        manifest = self.read("unit.json")
        if manifest["format"] > FORMAT:
            raise ValueError(f"The tests in {folder} are newer than this `shared` package.")
        self.unit: str = manifest["unit"]
        self.title: str = manifest["title"]
        self.libraries: list[str] = manifest["libraries"]
        self.answers: list[str] = manifest["answers"]  # with those that a course leaves ungraded
        self.imports: dict[str, str] = manifest["imports"]  # the notebook's own, by bound name
        self.questions = {item["name"]: Item(**item) for item in manifest["questions"]}
        self.written = {item["name"]: Item(**item) for item in manifest["written"]}
        self.values = {  # the questions that are not functions
            name: Form.from_json(self.read(f"{name}.public.json"))
            for name in manifest.get("values", ())
        }
        self.bank = folder / "data" / BANK_FILE  # in a student zip with an investigation
        self.checks_source = (folder / CASES_FOLDER / "checks.py").read_text(encoding="utf-8")
        self._cases: dict[str, CaseSet] = {}

    def read(self, name: str) -> Any:
        """Return the contents of one JSON file of the cases' folder."""
        return json.loads((self.folder / CASES_FOLDER / name).read_bytes())

    @cached_property
    def checks(self) -> dict[str, Any]:
        """Return the names of the unit's checks.py, which is run on first use."""
        return load_checks(self.checks_source)

    def cases(self, question: str, audience: str = "public") -> CaseSet:
        """Return a question's "public" or "hidden" cases."""
        name = f"{question}.{audience}.json"
        if name not in self._cases:
            self._cases[name] = CaseSet.from_json(self.read(name), self.checks)
        return self._cases[name]

    def earlier(self, question: str) -> list[str]:
        """Return the names of the answers that come before this one in the notebook."""
        return self.answers[: self.answers.index(question)]
