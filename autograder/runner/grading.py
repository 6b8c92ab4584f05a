"""An autograder's tests: the public cases, the hidden ones and the course's settings."""

import hashlib
import json
import sys
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import shared
from shared.execution.limits import Limits
from shared.execution.packages import image_packages, versions
from shared.feedback.suite import CASES_FOLDER, Suite
from shared.notebook.handout import Handout

# The parts of `shared` that grade. The running fairlab's are used, and the zip's for the rest.
MACHINERY = ("desk", "execution", "feedback", "hints", "notebook", "time_limit.py", "installer.py")


class Grading(Suite):
    """An unzipped autograder zip."""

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

    @cached_property
    def handout(self) -> Handout:
        return Handout.load(self.folder)

    def fingerprint_of(self, question: str) -> str:
        """Return a digest of all that an upload's result on this question depends on."""
        return self._fingerprints[question]

    @cached_property
    def _fingerprints(self) -> dict[str, str]:
        files = self.folder / "files"
        library = [path for path in (files / "shared").glob("*") if path.name not in MACHINERY]
        common = [
            _graders_code(),
            _digest_of([files / "data", *library]),
            [sys.version_info[:2], versions(image_packages(self))],
            [self.checks_source, self.imports, self.handout.provided_code, self.extra_credit],
        ]
        start = hashlib.sha256(json.dumps(common).encode())
        fingerprints = {}
        for name, item in self.questions.items():
            earlier = [] if name in self.values else self.earlier(name)
            lent = [self.references[other] for other in earlier]
            digest = start.copy()
            digest.update(json.dumps([asdict(item), asdict(self.limits[name]), lent]).encode())
            for audience in ("public", "hidden"):
                digest.update((self.folder / CASES_FOLDER / f"{name}.{audience}.json").read_bytes())
            fingerprints[name] = digest.hexdigest()[:16]
        return fingerprints


@cache
def _graders_code() -> str:
    ours = [Path(shared.__file__).with_name(name) for name in MACHINERY if name != "desk"]
    return _digest_of([Path(__file__).parent, *ours])


def _digest_of(places: Iterable[Path]) -> str:
    """Return a digest of the names and the content of the files in these files or folders."""
    digest = hashlib.sha256()
    for place in sorted(places, key=lambda place: place.name):
        for path in sorted([place, *place.rglob("*")]):
            if path.is_file() and "__pycache__" not in path.parts:
                content = path.read_bytes()
                digest.update(f"{path.relative_to(place.parent)}\0{len(content)}\0".encode())
                digest.update(content)
    return digest.hexdigest()
