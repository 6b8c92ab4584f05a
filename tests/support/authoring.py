"""A course with the starter unit, edited and built in this process."""

from typer.testing import CliRunner

from autograder.cli import app
from autograder.course import open_course
from autograder.scaffold import new_unit
from tests.support.course import SEED

ANSWERS = "solutions/mini/pay.py"
NOTEBOOK = "solutions/mini/notebook.py"
WRITTEN = "solutions/mini/written.toml"
QUESTION = "autograder/questions/mini/group_means.py"


class Author:
    def __init__(self, folder):
        self.folder = folder
        self.write("course.toml", f'format = 1\nname = "Test course"\nseed = "{SEED}"\n')
        new_unit(self.course, "mini", copy=False)

    @property
    def course(self):
        return open_course(self.folder)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new, 1))

    def place(self, name, text):
        """How an error names the line that holds `text`."""
        lines = (self.folder / name).read_text().split("\n")
        number = next(number for number, line in enumerate(lines, 1) if text in line)
        return f"{name}, line {number}"

    def build(self, unit="mini"):
        return self.build_all(unit)

    def build_all(self, *units):
        """Run `fairlab build` in this process, and return what it prints."""
        arguments = ["build", *units, "--course", self.folder, "--out", self.folder / "dist"]
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout
