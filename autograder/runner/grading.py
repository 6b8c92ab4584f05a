"""An autograder's tests: the public cases, the hidden ones and the course's settings."""

import hashlib
import json
from dataclasses import asdict
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import shared
from shared.execution.limits import Limits
from shared.feedback.suite import CASES_FOLDER, Suite


class Grading(Suite):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        settings = self.read("grading.json")
        self.fingerprint: str = settings["fingerprint"]
        self.seed_digest: str = settings.get("seed_digest", "")
        self.course: str = settings["course"]
        self.visibility: str = settings["visibility"]
        self.extra_credit: bool = settings["extra_credit"]
        self.limits = {name: Limits(**limits) for name, limits in settings["limits"].items()}
        self.references: dict[str, str] = settings["references"]
        self.rubrics: dict[str, dict[str, Any]] = settings["rubrics"]
        self.late: dict[str, Any] = settings.get("late", {})

    @property
    def maximum(self) -> float:
        return round(sum(item.points for item in self.questions.values() if not item.optional), 2)

    def fingerprint_of(self, question: str) -> str:
        """It changes whenever one upload could get another result on this question."""
        return self._fingerprints[question]

    @cached_property
    def _fingerprints(self) -> dict[str, str]:
        data = (self.folder / "files" / "data").rglob("*")
        sizes = sorted((path.name, path.stat().st_size) for path in data if path.is_file())
        common = [_graders_code(), self.checks_source, self.libraries, self.extra_credit, sizes]
        fingerprints = {}
        for name, item in self.questions.items():
            lent = [self.references[other] for other in self.earlier(name)]
            facts = [common, asdict(item), asdict(self.limits[name]), lent]
            digest = hashlib.sha256(json.dumps(facts).encode())
            for audience in ("public", "hidden"):
                digest.update((self.folder / CASES_FOLDER / f"{name}.{audience}.json").read_bytes())
            fingerprints[name] = digest.hexdigest()[:16]
        return fingerprints


@cache
def _graders_code() -> str:
    machinery = [
        Path(shared.__file__).with_name(name)
        for name in ("execution", "feedback", "hints", "notebook")
    ]
    paths = [
        path for folder in [Path(__file__).parent, *machinery] for path in folder.rglob("*.py")
    ]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()
