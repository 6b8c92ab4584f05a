"""Write a new course, or a new unit, for staff to start from."""

import json
import keyword
import re
from pathlib import Path

from autograder.build import templates
from autograder.build.output import Files, folder_files, write_files
from autograder.course import BUNDLED, SEED_FILE, Course, bundled_course_file, new_seed, read_seed
from autograder.errors import FairlabError
from autograder.files import write_atomically
from autograder.settings import local_timezone

_STARTER = Path(templates.__file__).parent / "starter"
_FOLDERS = {"solutions": "solutions", "questions": "autograder/questions"}


def init_course(folder: Path) -> Path:
    """Write a course.toml with this machine's time zone and a secret seed, and return its path.

    A folder that has been built in keeps its seed, so that its zips stay current.
    """
    file = folder / "course.toml"
    if file.exists():
        raise FairlabError(f"{file} is already there. Its seed stays as it is.")
    seed = read_seed(folder) if (folder / SEED_FILE).exists() else new_seed()
    # These comments of the bundled file give way to keys.
    keys = {
        "# Hidden cases ": f"# Secret: it draws the hidden cases.\nseed = {json.dumps(seed)}",
        "# timezone = ": f'timezone = "{local_timezone()}"',
    }
    lines = bundled_course_file().read_text(encoding="utf-8").split("\n")
    for start, key in keys.items():
        lines = [key if line.startswith(start) else line for line in lines]
    text = "\n".join(lines)
    write_atomically(file, text.encode(), private=True)
    return file


def new_unit(course: Course, unit: str, copy: bool) -> list[Path]:
    """Add a starter unit, or with `copy` the bundled unit of that name, and return its folders."""
    if course.folder is None or not course.has_own_file:
        raise FairlabError("There is no course.toml here. Make a course with: fairlab init DIR")
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", unit) or keyword.iskeyword(unit):
        raise FairlabError(
            f"`{unit}` cannot name a unit. Use up to 40 lower-case letters, digits and _, "
            "starting with a letter, as in lab9."
        )
    targets = {part: course.folder / folder / unit for part, folder in _FOLDERS.items()}
    for target in filter(Path.exists, targets.values()):
        raise FairlabError(f"{target} is already there.")
    if copy:
        course.root_of(unit)
    elif unit in course.units:
        raise FairlabError(f"{unit} comes with fairlab. To change it: fairlab new {unit} --copy")
    for part, target in targets.items():
        write_files(target, (_bundled if copy else _starter)(part, unit))
    return list(targets.values())


def _starter(part: str, unit: str) -> Files:
    names = [path.stem for path in (_STARTER / part).glob("*.jinja")]
    return {name: templates.render(f"starter/{part}/{name}", unit=unit).encode() for name in names}


def _bundled(part: str, unit: str) -> Files:
    return folder_files(BUNDLED / _FOLDERS[part] / unit, ".")
