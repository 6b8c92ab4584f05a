"""Warn of what is probably an author's slip, though the unit builds."""

import ast
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from autograder.build.draws import hidden_cases, inputs_of
from autograder.build.output import Files
from autograder.build.unit_build import UnitBuild
from autograder.units.question import Question
from autograder.units.source import UnitSource, answers_awaited, code_of
from autograder.units.unit import Unit
from shared.feedback.cases import CaseSet
from shared.feedback.tables import Table, sort_key


def cautions(build: UnitBuild, student_zip: Files) -> Iterator[str]:
    """Yield a sentence for each likely slip in a unit."""
    yield from _missing_data(build.unit, student_zip)
    yield from _written_without_their_answers(build.unit)
    if build.has_checked_cases:  # only prose has changed since they passed the checks below
        return
    for name, hidden in build.hidden.items():
        question = build.unit.questions[name]
        yield from dict.fromkeys(_unsteady_draws(build.unit, question))
        if all(case.expected is None for case in hidden.cases):
            yield f"{question.place}: {name} gives None on all hidden cases. Is a `return` missing?"
        if tied := _case_with_ties(hidden) or _case_with_ties(build.public[name]):
            yield (
                f'{question.place}: {name} is sorted by value, and has ties on the case "{tied}". '
                "Right answers may order those otherwise. Say in the docstring how ties are "
                "broken, draw cases without them, or set `row_order=False`."
            )


def _written_without_their_answers(unit: Unit) -> Iterator[str]:
    """Name each written question that stays, though an answer that its demos need is left out.

    Those demos are the provided cells of its section (a "## " heading), back to the last written
    question that had any.
    """
    # One that a kept answer calls stays in the notebook, but earns nothing, and may be skipped.
    missing = unit.questions.keys() - unit.items.keys()
    needed: set[str] = set()
    follows_a_written = False
    for cell in unit.source.cells:
        if cell.cell_type == "code":
            needed = (set() if follows_a_written else needed) | answers_awaited(cell.source)
            follows_a_written = False
        elif cell.source.startswith("## ") and "written" not in cell.metadata:
            needed = set()
        elif name := cell.metadata.get("written"):
            follows_a_written = True
            lost = missing & (needed | set(re.findall(r"`(\w+)", cell.source)))
            if lost and name in unit.items:
                answers = " and ".join(f"`{answer}`" for answer in sorted(lost))
                yield (
                    f"{unit.course.file} leaves out {answers}, but keeps the written question "
                    f"`{name}`, which may ask about that work. Read it, and leave it out too if so."
                )


def _unsteady_draws(unit: Unit, question: Question) -> Iterator[str]:
    first, second = (hidden_cases(unit, question, unit.course.settings.seed) for _ in range(2))
    for (kind, one), (_, other) in zip(first, second, strict=True):
        if inputs_of(one) != inputs_of(other):
            yield (
                f'{one.place}: "{kind}" draws other cases at each build, so a regrade would move '
                "scores. Take every random number from the `rng` that it is given."
            )


def _missing_data(unit: Unit, student_zip: Files) -> Iterator[str]:
    """Name each data file that the notebook asks for and students will not have.

    A file that assets.py names is let pass, since it may be made only with `--vectors`.
    """
    assets = unit.folder / "assets.py"
    named = assets.read_text(encoding="utf-8") if assets.is_file() else ""
    shipped = {
        str(part) for path in map(PurePosixPath, student_zip) for part in [path, *path.parents]
    }
    for place, name in _data_asked_for(unit.source):
        if str(PurePosixPath("data", name)) not in shipped and f'"{name}"' not in named:
            yield (
                f"{place}: students will have no data/{name}. Check its spelling, or return it "
                "from `build_assets` in assets.py."
            )


def _data_asked_for(source: UnitSource) -> Iterator[tuple[str, str]]:
    for cell in (cell for cell in source.cells if cell.cell_type == "code"):
        for node in ast.walk(code_of(cell.source)):
            match node:
                case ast.Call(ast.Attribute(ast.Name("grader"), "data"), [ast.Constant(str(name))]):
                    yield source.place_of(cell, node.lineno), name


def _case_with_ties(cases: CaseSet) -> str | None:
    """Return the name of a case with ties, if the result is always a Series sorted by value."""
    series = {
        case.name: table
        for case in cases.cases
        if isinstance(table := case.expected, Table) and table.is_series and not table.is_numbered
    }
    values = {name: [*map(sort_key, table.column(0))] for name, table in series.items()}
    is_by_value = all(keys in (sorted(keys), sorted(keys)[::-1]) for keys in values.values())
    is_by_label = all(table.rows == sorted(table.rows, key=sort_key) for table in series.values())
    if not cases.order.rows or cases.view or is_by_label or not is_by_value:
        return None
    tied = (name for name, keys in values.items() if any(keys.count(key) > 1 for key in keys))
    return next(tied, None)
