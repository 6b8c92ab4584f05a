"""Open a course: its settings, its secret seed, and where its units are."""

import hashlib
import secrets
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import FairlabError
from autograder.files import write_atomically
from autograder.settings import Settings, read_settings, read_text, suggestion

# The checkout, or the site-packages folder that a wheel was installed into.
BUNDLED = Path(__file__).resolve().parents[1]
# Holds the seed of a course whose course.toml has none. A .gitignore beside it hides it from git.
SEED_FILE = Path("secret/seed.txt")


def bundled_course_file() -> Path:
    in_wheel = BUNDLED / "autograder" / "course.toml"
    return in_wheel if in_wheel.is_file() else BUNDLED / "course.toml"


@dataclass(frozen=True)
class Course:
    """A course's settings and units. `settings.seed` is empty until the course has a seed."""

    settings: Settings
    file: Path  # its course.toml, or the bundled one if its folder has none
    folder: Path | None  # None outside a course: in a folder with no course.toml and no seed

    @property
    def is_found(self) -> bool:
        return self.folder is not None

    @property
    def has_own_file(self) -> bool:
        """Return False if the bundled course.toml stands in for one that the folder lacks."""
        return self.file.resolve().parent == self.folder

    @property
    def roots(self) -> list[Path]:
        """Return where units are looked for. A course's unit hides a bundled one of its name."""
        return list(dict.fromkeys([self.folder or BUNDLED, BUNDLED]))

    @property
    def units(self) -> list[str]:
        notebooks = (path for root in self.roots for path in root.glob("solutions/*/notebook.py"))
        return sorted({path.parent.name for path in notebooks})

    @property
    def roster(self) -> Path | None:
        """Return the file that `roster` names, from the course's folder. It may not exist yet."""
        name = self.settings.roster
        return self.file.resolve().parent / Path(name).expanduser() if name else None

    @property
    def seed_digest(self) -> str:
        """Return a digest that tells seeds apart without giving one away, or "" with no seed."""
        seed = self.settings.seed
        return seed and hashlib.sha256(seed.encode()).hexdigest()[:16]

    @property
    def has_public_seed(self) -> bool:
        """Return True if course.toml holds an example seed, which anyone can read."""
        return self.settings.seed.startswith("public-example-seed")

    def root_of(self, unit: str) -> Path:
        """Return the folder whose solutions/ holds `unit`."""
        if unit not in self.units:
            raise FairlabError(f"There is no unit `{unit}`. {suggestion(unit, self.units)}")
        return next(r for r in self.roots if (r / "solutions" / unit / "notebook.py").is_file())

    def with_seed(self, seed: str) -> "Course":
        return replace(self, settings=self.settings.model_copy(update={"seed": seed}))


def open_course(place: Path | None = None) -> Course:
    """Open the course at `place`, a folder or its course.toml, or else in the current folder.

    A folder with no course.toml gets the bundled settings, and is a course once it has a seed.
    """
    file = (place or Path()) / "course.toml" if place is None or place.is_dir() else place
    folder = file.resolve().parent
    has_seed_file = (folder / SEED_FILE).exists()
    if not file.exists() and file != place and (place is None or has_seed_file):
        file = bundled_course_file()
        course = Course(read_settings(file), file, folder if has_seed_file else None)
    else:
        course = Course(read_settings(file), file, folder)
    for unit in course.settings.units:
        if unit not in course.units:
            raise FairlabError(f"{file}: unknown unit `{unit}`. {suggestion(unit, course.units)}")
    if has_seed_file and not course.settings.seed:
        return course.with_seed(read_seed(folder))
    return course


def read_seed(folder: Path) -> str:
    """Return the seed in the seed file of `folder`."""
    if seed := read_text(folder / SEED_FILE).strip():
        return seed
    raise FairlabError(
        f"{folder / SEED_FILE} is empty. Put the course's copy back. For a new seed, and so other "
        "hidden cases, delete the file and build again."
    )


def new_seed() -> str:
    return secrets.token_hex()


def write_seed_file(folder: Path) -> Path:
    """Write a new seed to a file in `folder` that git ignores and only its owner can read."""
    path = folder / SEED_FILE
    ignore = path.with_name(".gitignore")
    ignored = ignore.read_bytes() + b"\n" if ignore.exists() else b""
    write_atomically(ignore, ignored + f"/{path.name}\n/.gitignore\n".encode())
    write_atomically(path, f"{new_seed()}\n".encode(), private=True)
    return path
