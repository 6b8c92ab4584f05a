"""Upgrade a class folder that an earlier release wrote, once, before any command reads it."""

from pathlib import Path

from autograder.errors import FairlabError
from autograder.gradebook.database import FILE, VERSION, connect
from autograder.gradebook.outline import Outline


def is_outdated(folder: Path) -> bool:
    if not (folder / FILE).is_file():
        return (folder / "gradebook.csv").is_file()
    with connect(folder / FILE) as record:
        return 0 < record.version < VERSION


def upgrade(folder: Path, target: Path, unit: Outline | None) -> None:
    raise FairlabError(f"{folder} is from an earlier fairlab.")
