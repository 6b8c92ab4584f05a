"""A unit as one course teaches it: its questions, with the course's points and choices."""

import importlib
import pkgutil
import traceback
from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from pydantic import Field

import autograder.questions
import solutions
from autograder.build.source import UnitSource, read_source
from autograder.course import Course
from autograder.errors import FairlabError
from autograder.questions import Answers, Question
from autograder.settings import Points, Table, read_toml, suggestion, validated
from shared.feedback.suite import Item


class RubricLine(Table):
    points: Points
    text: str


class Written(Table):
    answer: str
    rubric: list[RubricLine] = Field(min_length=1)
    optional: bool = False


@dataclass(frozen=True)
class Unit:
    name: str
    course: Course
    source: UnitSource
    questions: dict[str, Question]  # all of them, in the notebook's order
    answers: Answers
    written: dict[str, Written]
    checks_source: str
    items: dict[str, Item]  # the code and written questions that the course keeps

    @property
    def title(self) -> str:
        return str(self.source.cells[0].source.split("\n")[0].lstrip("# "))

    @property
    def code_items(self) -> list[Item]:
        return [item for item in self.items.values() if item.name in self.questions]

    @property
    def written_items(self) -> list[Item]:
        return [item for item in self.items.values() if item.name in self.written]

    @property
    def extra_credit(self) -> bool:
        return self.course.settings.unit(self.name).extra_credit

    @property
    def ungraded(self) -> list[str]:
        """Answers that the course leaves out, but that a kept one calls."""
        wanted = {item.name for item in self.code_items}
        for name in reversed(self.questions):
            if name in wanted:
                wanted.update(self.source.calls(name))
        return [name for name in self.questions if name in wanted and name not in self.items]


def required_points(items: list[Item]) -> float:
    return round(sum(item.points for item in items if not item.optional), 2)


def load_unit(course: Course, name: str) -> Unit:
    root = course.root_of(name)
    source = UnitSource(root, name)
    package = import_authored(course, f"autograder.questions.{name}")
    defined = {question.name: question for question in getattr(package, "QUESTIONS", [])}
    _same_names(defined.keys(), source.answers.keys(), "QUESTIONS", f"{source.path}'s answer cells")
    written = read_written(source.path.with_name("written.toml"))
    checks = Path(package.__path__[0]) / "checks.py"
    return Unit(
        name=name,
        course=course,
        source=source,
        questions={question: defined[question] for question in source.answers},
        answers=_collect_answers(course, package, defined),
        written=written,
        checks_source=read_source(checks) if checks.is_file() else "",
        items=_items(course, name, source, defined, written),
    )


def read_written(path: Path) -> dict[str, Written]:
    tables = read_toml(path) if path.is_file() else {}
    return {key: validated(Written, table, f"{path}, [{key}]") for key, table in tables.items()}


def import_authored(course: Course, module: str) -> ModuleType:
    """Import a module of a unit, which may be the course's own."""
    for package, folder in (
        (solutions, "solutions"),
        (autograder.questions, "autograder/questions"),
    ):
        if (path := str(course.roots[0] / folder)) not in package.__path__:
            package.__path__.insert(0, path)
    with authored_code(f"importing {module}"):
        return importlib.import_module(module)


@contextmanager
def authored_code(doing: str) -> Iterator[None]:
    """Turn an error in a unit's own code into a message that names its line."""
    try:
        yield
    except FairlabError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [f for f in frames if {"solutions", "questions"} & set(Path(f.filename).parts)]
        place = f"{own[-1].filename}, line {own[-1].lineno}: " if own else ""
        raise FairlabError(f"{place}{doing} failed with {type(error).__name__}: {error}") from error


def _collect_answers(course: Course, package: ModuleType, known: dict[str, Question]) -> Answers:
    names = [info.name for info in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")]
    modules = [package, *(import_authored(course, name) for name in names)]
    merged = Answers()
    found = [v for module in modules for v in vars(module).values() if isinstance(v, Answers)]
    for answers in dict.fromkeys(found):
        for question in {*answers.mistakes, *answers.right_answers}:
            if question not in known:
                raise FairlabError(
                    f"{package.__name__} has an answer to an unknown question `{question}`. "
                    + suggestion(question, known)
                )
            merged.mistakes[question] += answers.mistakes[question]
            merged.right_answers[question] += answers.right_answers[question]
    return merged


def _items(
    course: Course,
    unit: str,
    source: UnitSource,
    questions: dict[str, Question],
    written: dict[str, Written],
) -> dict[str, Item]:
    chosen = course.settings.unit(unit)
    for key in ("leave_out", "optional", "required", "points", "question_limits"):
        for name in getattr(chosen, key):
            if name not in questions and name not in written:
                raise FairlabError(
                    f"{course.file}: units.{unit}.{key}: unknown question `{name}`. "
                    + suggestion(name, [*questions, *written])
                )
    if both := set(chosen.optional) & set(chosen.required):
        raise FairlabError(f"{course.file}: `{min(both)}` is both optional and required.")
    if both := questions.keys() & written.keys():
        raise FairlabError(f"{source.path}: `{min(both)}` names a code and a written question.")
    points = {name: question.points for name, question in questions.items()}
    points |= {name: sum(line.points for line in w.rubric) for name, w in written.items()}
    points |= chosen.points
    optional = {name for name, question in questions.items() if question.optional}
    optional |= {name for name, question in written.items() if question.optional}
    optional = (optional | set(chosen.optional)) - set(chosen.required)
    items = {}
    for tag, names in (("question", questions.keys()), ("written", written.keys())):
        prompts = {cell.metadata[tag]: cell.source for cell in source.cells if tag in cell.metadata}
        _same_names(
            names, prompts.keys(), f"the unit's {tag} list", f"{source.path}'s {tag}= cells"
        )
        kept = [name for name in prompts if name not in chosen.leave_out]
        for number, name in enumerate(kept, 1):
            title = prompts[name].split("\n")[0]
            if not title.startswith("#"):
                raise FairlabError(
                    f'{source.path}: the cell {tag}="{name}" must open on a heading.'
                )
            items[name] = Item(
                name=name,
                number=str(number),
                title=title.lstrip("# "),
                points=round(float(points[name]), 2),
                optional=name in optional,
                prompt=prompts[name] if tag == "written" else "",
            )
    if not items.keys() & questions.keys():
        raise FairlabError(f"{course.file}: {unit} is left with no code question.")
    return items


def _same_names(first: Set[str], second: Set[str], first_place: str, second_place: str) -> None:
    for name in sorted(first ^ second):
        has, lacks = (first_place, second_place) if name in first else (second_place, first_place)
        raise FairlabError(f"`{name}` is in {has}, but not in {lacks}.")
