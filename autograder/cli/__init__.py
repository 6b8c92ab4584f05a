"""The `fairlab` command. Each command imports what it needs, so that grading starts quickly."""

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Callable

import typer

from autograder.cli import (
    audit,
    authoring,
    build,
    grade,
    grade_class,
    gradebook,
    mark,
    publishing,
    sample,
    settling,
    staff,
    term,
)
from autograder.errors import FairlabError
from shared.execution.limits import GraderFault

app = typer.Typer(
    help="Build, audit and grade the units of a course on bias in machine learning.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

COMMANDS: dict[str, list[Callable[..., None]]] = {
    "For instructors: set up a course": [authoring.init, build.build, sample.sample],
    "For TAs: grade and mark": [grade.grade, grade_class.grade_class, mark.mark],
    "For TAs: see and change totals": [
        staff.show,
        staff.extend,
        staff.late,
        staff.override,
        staff.adjust,
        staff.drop,
        gradebook.gradebook,
        term.term,
        staff.restore,
    ],
    "For TAs: settle held totals": [
        settling.held,
        settling.lateness,
        settling.match,
        settling.choose,
        settling.hold,
        settling.release,
    ],
    "For TAs: hand back": [publishing.export, publishing.feedback],
    "For authors: write a unit": [authoring.new, audit.audit],
}
for panel, commands in COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


def main() -> None:
    # One thread: the cases are tiny, forks are safe, and sums come out the same on every machine.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    # jsonschema, which nbformat imports, would spend two seconds on a grammar that is not used.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # jupytext would load Jupyter's server, where that is installed, for a plug-in that is not used.
    sys.modules.setdefault("jupyter_server", None)  # type: ignore[arg-type]
    # Python would spend a fifth of a short command on searching the libraries for garbage.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the terminal cannot show
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (FairlabError, GraderFault) as error:
        sys.exit(f"fairlab: {error}")
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            from autograder.runner.sandbox import no_room

            sys.exit(f"fairlab: {no_room()}")
        sys.exit(f"fairlab: {error.filename or 'error'}: {error.strerror or error}")
