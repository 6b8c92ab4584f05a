"""A course: its settings, and where its units are."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import FairlabError
from autograder.settings import Settings, read_settings, suggestion

# The checkout, or the site-packages folder that a wheel was installed into.
BUNDLED = Path(__file__).resolve().parents[1]


def bundled_course_file() -> Path:
    in_wheel = BUNDLED / "autograder" / "course.toml"
    return in_wheel if in_wheel.is_file() else BUNDLED / "course.toml"


@dataclass(frozen=True)
class Course:
    settings: Settings
    file: Path
    folder: Path | None  # None where no course.toml was found, and the bundled one stands in

    @property
    def roots(self) -> list[Path]:
        """Where units are looked for. A course's own unit hides a bundled one of its name."""
        return list(dict.fromkeys([self.folder or BUNDLED, BUNDLED]))

    @property
    def units(self) -> list[str]:
        notebooks = (path for root in self.roots for path in root.glob("solutions/*/notebook.py"))
        return sorted({path.parent.name for path in notebooks})

    @property
    def roster(self) -> Path | None:
        """The file that `roster` names, from the course's folder. It may not exist yet."""
        name = self.settings.roster
        return self.file.resolve().parent / Path(name).expanduser() if name else None

    @property
    def seed_digest(self) -> str:
        """A digest that tells seeds apart without giving one away. Empty if there is no seed."""
        seed = self.settings.seed
        return seed and hashlib.sha256(seed.encode()).hexdigest()[:16]

    @property
    def has_public_seed(self) -> bool:
        return self.settings.seed.startswith("public-example-seed")

    def root_of(self, unit: str) -> Path:
        if unit not in self.units:
            raise FairlabError(f"There is no unit `{unit}`. {suggestion(unit, self.units)}")
        return next(r for r in self.roots if (r / "solutions" / unit / "notebook.py").is_file())

    def fingerprint(self, unit: str) -> str:
        """Changes with anything that could change the unit's tests or how they are run."""
        root = self.root_of(unit)
        folders = [root / "solutions" / unit, root / "autograder" / "questions" / unit]
        folders += [BUNDLED / "autograder" / stage for stage in ("units", "build", "runner")]
        folders.append(BUNDLED / "shared")
        shared_settings = self.settings.model_dump_json(exclude={"units", "policy"})
        own_settings = self.settings.unit(unit).model_dump_json(exclude_unset=True)
        digest = hashlib.sha256((shared_settings + own_settings).encode())
        for folder in folders:
            for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.toml")]):
                digest.update(path.read_bytes())
        return digest.hexdigest()


def open_course(place: Path | None = None) -> Course:
    """The course in `place`, or in the current folder, or else the bundled one."""
    if place is None and not Path("course.toml").exists():
        return Course(read_settings(bundled_course_file()), bundled_course_file(), None)
    place = place or Path()
    file = place / "course.toml" if place.is_dir() else place
    course = Course(read_settings(file), file, file.resolve().parent)
    for unit in course.settings.units:
        if unit not in course.units:
            raise FairlabError(f"{file}: unknown unit `{unit}`. {suggestion(unit, course.units)}")
    return course
