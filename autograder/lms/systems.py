"""The list of systems. To add one, write a subclass of `base.Lms` in a module, and list it here."""

from pathlib import Path

from autograder.lms.base import Lms
from autograder.lms.blackboard import Blackboard
from autograder.lms.brightspace import Brightspace
from autograder.lms.canvas import Canvas
from autograder.lms.folder import PlainFolder
from autograder.lms.gradescope import Gradescope
from autograder.lms.moodle import Moodle
from autograder.lms.sheet import Sheet

NO_LMS = PlainFolder()
# The first that owns a download or a sheet reads it. Canvas's file names say the least.
SYSTEMS: dict[str, Lms] = {
    lms.name: lms for lms in (Gradescope(), Moodle(), Blackboard(), Brightspace(), Canvas(), NO_LMS)
}


def lms_of_download(paths: list[Path]) -> Lms:
    """Return the system that names its downloads' files as these are named."""
    return next((lms for lms in SYSTEMS.values() if lms.owns_download(paths)), NO_LMS)


def lms_of_sheet(sheet: Sheet) -> Lms:
    """Return the system that wrote a sheet."""
    return next((lms for lms in SYSTEMS.values() if lms.owns_sheet(sheet)), NO_LMS)


def assignment_title(heading: str) -> str | None:
    """Return the title in a heading, if any system heads an assignment's column so."""
    return next(filter(None, (lms.assignment_title(heading) for lms in SYSTEMS.values())), None)
