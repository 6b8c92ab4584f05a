"""Write units into a folder that is pushed to a git repository, for nbgitpuller to hand out.

Each unit's .earlier-versions/ must be committed too: it lets an update tell the course's changes
from the student's. Where the hub has another version of a library, the hand-in check tries to
install the grader's for itself.
"""

import io
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from autograder.build.command import BuiltUnit
from autograder.build.output import Files, folder_files, write_files
from autograder.course import SEED_FILE
from autograder.errors import FairlabError
from shared.desk.update.folder import EARLIER_VERSIONS, REPLACED_WHOLE
from shared.notebook import tags
from shared.notebook.handout import MANIFEST

REQUIREMENTS = "hub-requirements.txt"

_FOR_STAFF_ONLY = [
    "course.toml",
    SEED_FILE.as_posix(),
    "solutions/*/notebook.py",
    "*-autograder.zip",
    "*-solution.*",
    "class.sqlite",
]
_ATTRIBUTES = """\
# Merging a notebook line by line can break it, or bring in half of a correction. With this, a pull
# leaves a student's notebook whole, and `python3 start.py update` brings the correction in.
*.ipynb merge=binary
* -text
"""
_IGNORED = """\
# All of the unit goes in, whatever else the repository ignores. What working in it leaves does not.
!*
__pycache__/
.ipynb_checkpoints/
/.venv
/.replaced-zips
/backup-*/
/*.zip
/*.ipynb
!/{unit}.ipynb
"""
_ABOUT_THE_LIBRARIES = """\
# The libraries for the hub's image, for every unit in this repository. `fairlab build --hub` writes
# this file. If it lists torch, install the CPU build first: that saves gigabytes.
"""


def require_no_secrets(repository: Path, dist: Path) -> None:
    """Raise FairlabError if `repository` has a file for staff only, or would get one in `dist`."""
    found = [path for pattern in _FOR_STAFF_ONLY for path in repository.rglob(pattern)]
    if dist.resolve().is_relative_to(repository.resolve()):
        found.append(dist)
    if found:
        raise FairlabError(
            f"Students get all that is in {repository}, and {found[0]} is for staff only. Give "
            "--hub the folder of a repository that holds nothing but what students may read."
        )


def write_hub_folder(repository: Path, units: Sequence[BuiltUnit]) -> None:
    """Write or replace each unit's folder, and list the libraries of every unit that is there."""
    for unit in units:
        _write_unit(repository / unit.name, unit)
    kits = sorted(manifest.parents[2] for manifest in repository.glob(f"*/{MANIFEST}"))
    just_written = [repository / unit.name for unit in units]
    write_files(repository, {REQUIREMENTS: _requirements([*kits, *just_written]).encode()})


def link_form(unit: str) -> str:
    """Return nbgitpuller's link to a unit, in which HUB, REPOSITORY and FOLDER are to fill in."""
    return (
        "https://HUB/hub/user-redirect/git-pull?repo=REPOSITORY&targetPath=FOLDER"
        f"&urlpath=lab/tree/FOLDER/{unit}/{unit}.ipynb"
    )


def _write_unit(folder: Path, unit: BuiltUnit) -> None:
    with zipfile.ZipFile(io.BytesIO(unit.student_zip)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files[".gitattributes"] = _ATTRIBUTES.encode()
    files[".gitignore"] = _IGNORED.format(unit=unit.name).encode()
    write_files(folder, _replaced_version(folder, files) | files)
    for top in REPLACED_WHOLE:
        for name in folder_files(folder / top, top).keys() - files.keys():
            (folder / name).unlink()


def _replaced_version(folder: Path, files: Files) -> Files:
    """Return the manifest that `files` replace, from which an update knows what staff changed."""
    if not (folder / MANIFEST).is_file():
        return {}
    old = (folder / MANIFEST).read_bytes()
    name = f"{EARLIER_VERSIONS}/{tags.digest(old.decode())}.json"
    return {name: old} if old != files[MANIFEST] else {}


def _requirements(kits: Iterable[Path]) -> str:
    """Return the units' requirements as one file. Of two versions, the later unit's is taken."""
    texts = ((kit / "requirements.txt").read_text(encoding="utf-8") for kit in kits)
    lines = {line.partition("==")[0]: line for text in texts for line in text.split()}
    lines.pop("jupyterlab", None)  # a hub has its own
    lines["nbgitpuller"] = "nbgitpuller"
    return _ABOUT_THE_LIBRARIES + "".join(f"{lines[name]}\n" for name in sorted(lines))
