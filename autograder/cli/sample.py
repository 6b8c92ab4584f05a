"""`fairlab sample`: a small class on which to try the other commands."""

from pathlib import Path

from autograder.cli.options import CourseFolder, Out, Unit
from autograder.course import open_course


def sample(unit: Unit, out: Out = Path("sample"), course: CourseFolder = None) -> None:
    """Write a Canvas download and a grade sheet of five placeholder students, to practise on."""
    from autograder.sample import DOWNLOAD, GRADE_SHEET, write_sample
    from autograder.units.load import load_unit

    write_sample(load_unit(open_course(course), unit), out)
    download, sheet = out / DOWNLOAD, out / GRADE_SHEET
    print(f"Wrote {download} and {sheet}. The download holds the answers: keep it from students.")
    print(f"Next: fairlab grade-class {unit} {download} --roster {sheet} --out {out / 'graded'}")
