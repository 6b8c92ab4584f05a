"""Tell whether an upload is from before a required question existed.

Its total is held. Staff grade it with `--autograder` and the zip that was released with it, which
also has the rubrics of the questions that it asked.
"""

from collections.abc import Sequence

from autograder.runner.grading import Grading
from shared.execution.program import Program
from shared.notebook.answers import Flag, Writing
from shared.notebook.cells import Cell
from shared.notebook.tags import Role


def questions_never_asked(
    cells: Sequence[Cell], program: Program, writing: Writing, grading: Grading
) -> list[str]:
    """Return the required questions of which a notebook of another version has no trace."""
    handout = grading.handout
    version = handout.version_of(cells)
    if version is not handout.current:  # a release's, so we know what it asked
        asked = {*version.keys(Role.ANSWER), *version.keys(Role.WRITTEN)}
    elif handout.is_outdated(cell.source for cell in cells):
        asked = set()
    else:
        return []
    absent = [name for name in grading.questions if not program.mentions(name)]
    absent += [name for name in grading.written if writing.answers[name].flag is Flag.NO_TAG]
    items = grading.questions | grading.written
    return [name for name in absent if name not in asked and not items[name].optional]
