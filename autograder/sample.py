"""A small sample class of any unit: a Canvas download, and the grade sheet that goes with it."""

import ast
import inspect
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from autograder.build.notebook import build_notebook, notebook_bytes
from autograder.build.output import zip_bytes
from autograder.build.value_cells import SOLUTION_ID
from autograder.errors import FairlabError
from autograder.files import write_atomically
from autograder.lms.sheet import Sheet, number_text
from autograder.units.question import Function
from autograder.units.unit import Unit, required_points
from shared.feedback.datasets import ID_NAME

DOWNLOAD, GRADE_SHEET = "submissions.zip", "grades.csv"


class SampleWork(Enum):
    RIGHT = auto()  # the unit's own code and model answers
    WRONG = auto()  # known mistakes, and a question left undone
    LATE = auto()  # right answers in another style, which Canvas tags as late
    BLANK = auto()  # the notebook as it was handed out
    NOTHING = auto()


@dataclass(frozen=True)
class SampleStudent:
    first: str
    last: str
    canvas_id: int
    work: SampleWork
    writing: str = ""  # their answer to each written question


STUDENTS = (
    SampleStudent("Ann", "Right", 101, SampleWork.RIGHT),
    SampleStudent("Bob", "Wrong", 102, SampleWork.WRONG, "It is biased, as the gap shows."),
    SampleStudent("Cy", "Late", 103, SampleWork.LATE, "One number cannot settle this."),
    SampleStudent("Dee", "Blank", 104, SampleWork.BLANK),
    SampleStudent("Eve", "Absent", 105, SampleWork.NOTHING),
)


def write_sample(unit: Unit, folder: Path) -> None:
    """Write the download and the grade sheet into `folder`, in place of no other file."""
    uploads = {
        _name_in_canvas(student, unit): _notebook(student, unit)
        for student in STUDENTS
        if student.work is not SampleWork.NOTHING
    }
    files = {DOWNLOAD: zip_bytes(uploads), GRADE_SHEET: _grade_sheet(unit, folder).to_bytes()}
    for name, content in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != content:
            raise FairlabError(f"{folder / name} is already there. Give --out a new folder.")
    for name, content in files.items():
        write_atomically(folder / name, content)


def _name_in_canvas(student: SampleStudent, unit: Unit) -> str:
    name = f"{student.last}{student.first}".lower()
    tag = "_LATE" if student.work is SampleWork.LATE else ""
    return f"{name}{tag}_{student.canvas_id}_{9000 + student.canvas_id}_{unit.name}.ipynb"


def _grade_sheet(unit: Unit, folder: Path) -> Sheet:
    maximum = required_points(list(unit.items.values()))
    table = [
        ["Student", "ID", "SIS User ID", "Section", "Quiz 1 (811)", f"{unit.title} (812)"],
        ["    Points Possible", "", "", "", "10", number_text(maximum)],
    ]
    for student in STUDENTS:
        name, number = f"{student.last}, {student.first}", student.canvas_id
        table.append([name, str(number), f"S{number}", "A", "9", ""])
    return Sheet(folder / GRADE_SHEET, table, encoding="utf-8")


def _notebook(student: SampleStudent, unit: Unit) -> bytes:
    notebook = build_notebook(unit, solved=False)
    if student.work is SampleWork.BLANK:
        return notebook_bytes(notebook)
    answers = _other_answers(student.work, unit)
    model_answers = (unit.written[item.name].answer.strip() for item in unit.written_items)
    for cell, solved in zip(notebook.cells, build_notebook(unit, solved=True).cells, strict=True):
        if cell.cell_type == "code":
            cell.source = solved.source.replace(
                f'{ID_NAME} = "{SOLUTION_ID}"', f'{ID_NAME} = "S{student.canvas_id}"'
            )
            for name, source in answers.items():
                cell.source = cell.source.replace(unit.source.answers[name].text, source)
        elif cell.source != solved.source:  # a written answer: its tag, then a line to type over
            tag = cell.source.rpartition("\n")[0]
            cell.source = f"{tag}\n{student.writing or next(model_answers)}"
    return notebook_bytes(notebook)


def _other_answers(work: SampleWork, unit: Unit) -> dict[str, str]:
    """Return the code that takes the place of the unit's own, by question."""
    if work is SampleWork.RIGHT:
        return {}
    names = [i.name for i in unit.code_items if i.name in unit.questions and not i.optional]
    answers = {}
    for name in names:
        question = unit.questions[name]
        mistakes = [mistake.function for mistake in question.mistakes]
        functions = mistakes if work is SampleWork.WRONG else question.right_answers
        if source := _first_standalone(functions, name):
            answers[name] = source
    if work is SampleWork.LATE:
        return answers
    undone = {name: unit.source.answers[name].stub for name in names[-1:]}
    return undone | dict(list(answers.items())[:2])


def _first_standalone(functions: Iterable[Function], name: str) -> str:
    """Return the source, renamed to `name`, of the first function that needs only NumPy."""
    for function in filter(inspect.isfunction, functions):
        definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
        if function.__closure__ or not isinstance(definition, ast.FunctionDef):
            continue
        definition.name, definition.decorator_list = name, []
        names = {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}
        if names & function.__globals__.keys() <= {"np"}:
            return ast.unparse(definition)
    return ""
