"""`fairlab init` and `fairlab new`: a course, and a unit, to start from."""

import keyword
import re
import secrets
from pathlib import Path

from autograder.build import templates
from autograder.build.output import write_files
from autograder.build.packages import Files, folder_files
from autograder.course import BUNDLED, Course, bundled_course_file
from autograder.errors import FairlabError
from autograder.files import write_atomically
from autograder.settings import local_timezone

_STARTER = Path(templates.__file__).parent / "starter"
_FOLDERS = {"solutions": "solutions", "questions": "autograder/questions"}


def init_course(folder: Path) -> Path:
    file = folder / "course.toml"
    if file.exists():
        raise FairlabError(f"{file} is already there. Its seed stays as it is.")
    text = bundled_course_file().read_text(encoding="utf-8")
    seed = (
        f'# Hidden cases are drawn from the seed. Keep it secret.\nseed = "{secrets.token_hex()}"'
    )
    text = re.sub(r"(?m)(^#.*\n)*^seed = .*", seed, text)
    text = re.sub(r"(?m)^(# )?timezone = .*", f'timezone = "{local_timezone()}"', text)
    write_atomically(file, text.encode(), private=True)
    return file


def new_unit(course: Course, unit: str, copy: bool) -> list[Path]:
    """With `copy`, the bundled unit of that name, for the course to change."""
    if course.folder is None:
        raise FairlabError("There is no course.toml here. Make a course with: fairlab init DIR")
    if (
        not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", unit)
        or keyword.iskeyword(unit)
        or unit == "model"
    ):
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
