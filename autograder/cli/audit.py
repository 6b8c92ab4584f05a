"""`fairlab audit`: print a table by question, and what does not hold."""

from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.options import CourseFolder, Units, require_fork
from autograder.course import Course, open_course
from autograder.errors import FairlabError, MissingLibrary
from autograder.settings import suggestion

if TYPE_CHECKING:
    from autograder.audit.measure import QuestionAudit

LOCATED_MUTANTS = 8  # of each question, since a search can take two seconds
COLUMNS = {
    "Seeds": "seeds",
    "Mistakes caught": "caught",
    "Named": "named",
    "Mutants caught": "killed",
    "Located": "located",
    "Equivalent": "equivalent",
    "Right pass": "right",
    "Trivial get 0": "trivial",
}


def audit(
    units: Units = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many term seeds to try.")] = 50,
    question: Annotated[list[str] | None, typer.Option(help="Only this question.")] = None,
    course: CourseFolder = None,
) -> None:
    """Measure the tests: wrong answers must lose points, and right ones must not."""
    require_fork()
    opened = open_course(course)
    from autograder.migrations.imports import require_current_imports

    require_current_imports(opened, units or opened.units)
    has_problems = False
    for unit in units or opened.units:
        try:
            audits = _audit_unit(opened, unit, seeds, question or [])
        except MissingLibrary as missing:
            if units:
                raise
            print(f"Not audited: {missing}")
            continue
        _print_audits(unit, audits)
        has_problems |= any(each.problems for each in audits)
    raise typer.Exit(int(has_problems))


def _audit_unit(course: Course, name: str, seeds: int, only: list[str]) -> list["QuestionAudit"]:
    from tqdm import tqdm

    from autograder.audit.measure import audit_question
    from autograder.units.load import load_unit

    unit = load_unit(course, name)
    for question in set(only) - {*unit.questions, *unit.source.references}:
        raise FairlabError(
            f"{name} has no question `{question}` to audit. {suggestion(question, unit.questions)}"
        )
    chosen = tqdm(
        only or [*unit.questions, *unit.source.references], desc=name, leave=False, disable=None
    )
    return [audit_question(unit, question, seeds, LOCATED_MUTANTS) for question in chosen]


def _print_audits(unit: str, audits: list["QuestionAudit"]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(unit, *COLUMNS, box=box.MARKDOWN)
    for each in (each for each in audits if not each.guesses):
        cells = (str(getattr(each, field)) for field in COLUMNS.values())
        table.add_row(each.question, *cells, style="red" if each.problems else None)
    if table.rows:
        Console(width=140).print(table)
    for each in audits:
        if each.guesses:
            print(
                f"{each.question}: the best fixed guess earns {each.guesses.guess:.0%}, and a "
                f"classmate's findings {each.guesses.copied:.0%}."
            )
    problems = [(each.question, problem) for each in audits for problem in each.problems]
    for question, problem in problems:
        print(f"{question}: {indent(str(problem), '    ').lstrip()}")
    print(f"{unit}: {len(problems)} to fix.\n" if problems else f"{unit}: all holds.\n")
