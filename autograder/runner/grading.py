"""An autograder's tests: the public cases, the hidden ones and the course's settings."""

from pathlib import Path
from typing import Any

from autograder.runner.forks import Limits
from shared.feedback.suite import Suite


class Grading(Suite):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        settings = self.read("grading.json")
        self.fingerprint: str = settings["fingerprint"]
        self.course: str = settings["course"]
        self.visibility: str = settings["visibility"]
        self.extra_credit: bool = settings["extra_credit"]
        self.limits = {name: Limits(**limits) for name, limits in settings["limits"].items()}
        self.references: dict[str, str] = settings["references"]
        self.rubrics: dict[str, dict[str, Any]] = settings["rubrics"]

    @property
    def maximum(self) -> float:
        return round(sum(item.points for item in self.questions.values() if not item.optional), 2)
