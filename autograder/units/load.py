"""The one loader: from a course and a unit's name to the unit."""

import pkgutil
from collections.abc import Set
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from autograder.course import Course
from autograder.errors import FairlabError, MissingLibrary
from autograder.settings import read_toml, suggestion, validated
from autograder.units.by_name import Answers
from autograder.units.importing import import_authored
from autograder.units.load_values import load_values
from autograder.units.question import Question
from autograder.units.source import UnitSource, read_source
from autograder.units.unit import Unit, UnitFile
from autograder.units.values import ValueQuestion
from autograder.units.written import Written, read_written
from shared.feedback.suite import Item


def load_unit(course: Course, name: str) -> Unit:
    """Import and check a unit, with the course's points and choices applied."""
    root = course.root_of(name)
    source = UnitSource(root, name)
    folder = root / "autograder" / "questions" / name
    declared = _declared(name, source.path.with_name("unit.toml"))
    modules = _modules(root, folder)
    questions, values = _questions(modules), load_values(modules, source)
    for missing in source.answers.keys() - questions.keys():
        raise FairlabError(
            f"{source.place_of_answer(missing)}: `{missing}` has no question. "
            f"Write {folder / missing}.py, with `question = Question(answer={missing}, ...)`."
        )
    for unasked in questions.keys() - source.answers.keys():
        raise FairlabError(
            f"{folder} has a question `{unasked}`, but {source.path} has no cell that holds only "
            "the import of its answer. Add that cell, or remove the question."
        )
    written = read_written(source.path.with_name("written.toml"))
    items = _items(course, name, source, {**questions, **values}, written)
    checks = folder / "checks.py"
    return Unit(
        name=name,
        course=course,
        source=source,
        declared=declared,
        questions={question: questions[question] for question in source.answers},
        values=values,
        written={
            key: question.worth(items[key].points) if key in items else question
            for key, question in written.items()
        },
        checks_source=read_source(checks) if checks.is_file() else "",
        items=items,
    )


def _declared(unit: str, path: Path) -> UnitFile:
    declared = validated(UnitFile, read_toml(path) if path.is_file() else {}, str(path))
    for library in declared.libraries:
        if not library.isidentifier():
            raise FairlabError(
                f"{path}: `{library}` cannot be imported. Give the name that follows `import`, "
                "such as sklearn for scikit-learn."
            )
        if find_spec(library) is None:
            # fairlab's extra has the version of torch that students and Gradescope get.
            wanted = '".[hw3]", in a clone of fairlab' if library == "torch" else library
            raise MissingLibrary(
                f"{unit} needs {library}, which is not installed. To get it: pip install {wanted}"
            )
    return declared


def _modules(root: Path, folder: Path) -> list[ModuleType]:
    """Import the package of a unit's questions and every module below it."""
    if not any(folder.glob("*.py")):
        raise FairlabError(f"{folder} is missing. It holds one file for each graded question.")
    package = ".".join(folder.relative_to(root).parts)
    modules = [import_authored(root, package)]
    for found in pkgutil.iter_modules([str(folder)]):
        if found.ispkg:
            modules += _modules(root, folder / found.name)
        else:
            modules.append(import_authored(root, f"{package}.{found.name}"))
    return modules


def _questions(modules: list[ModuleType]) -> dict[str, Question]:
    listed = {question.name: question for question in getattr(modules[0], "QUESTIONS", [])}
    found: dict[str, Question] = {}
    for module in modules:
        question = getattr(module, "question", None)
        if (
            isinstance(question, Question)
            and found.setdefault(question.name, question) is not question
        ):
            raise FairlabError(
                f"{module.__file__}: another file has a question for `{question.name}` too. "
                "Change its `answer=`, or remove one of the two."
            )
    return _with_answers_by_name(found | listed, modules)


def _with_answers_by_name(
    questions: dict[str, Question], modules: list[ModuleType]
) -> dict[str, Question]:
    questions = dict(questions)
    registers = {v: m for m in modules for v in vars(m).values() if isinstance(v, Answers)}
    for answers, module in registers.items():
        for name in {*answers.mistakes, *answers.right_answers}:
            if name not in questions:
                raise FairlabError(
                    f"{module.__file__} has an answer to an unknown question `{name}`. "
                    + suggestion(name, questions)
                )
            questions[name] = replace(
                questions[name],
                mistakes=questions[name].mistakes + answers.mistakes[name],
                right_answers=questions[name].right_answers + answers.right_answers[name],
            )
    return questions


def _items(
    course: Course,
    unit: str,
    source: UnitSource,
    questions: dict[str, Question | ValueQuestion],
    written: dict[str, Written],
) -> dict[str, Item]:
    """Return the code and written questions that the course keeps, numbered, by name."""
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
    points |= {name: question.rubric_points for name, question in written.items()}
    points |= chosen.points
    optional = {name for name, question in questions.items() if question.optional}
    optional |= {name for name, question in written.items() if question.optional}
    optional = (optional | set(chosen.optional)) - set(chosen.required)
    items = {}
    for tag, names in (("question", questions.keys()), ("written", written.keys())):
        cells = {cell.metadata[tag]: cell for cell in source.cells if tag in cell.metadata}
        prompts = {name: cell.source for name, cell in cells.items()}
        defined_in = "written.toml" if tag == "written" else "the answer cells"
        _same_names(names, prompts.keys(), defined_in, f'the {tag}="..." cells of {source.path}')
        kept = [name for name in prompts if name not in chosen.leave_out]
        for number, name in enumerate(kept, 1):
            title = prompts[name].split("\n")[0]
            if not title.startswith("#"):
                raise FairlabError(
                    f"{source.place_of(cells[name])}: this cell must open on a heading, "
                    'such as "### Title".'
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
        raise FairlabError(f"`{name}` is in {has}, but not in {lacks}. Add it, or remove it.")
