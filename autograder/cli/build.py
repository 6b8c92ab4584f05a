"""`fairlab build`: write each unit's zips, and say what to type into Gradescope."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.options import CourseFolder, Out, Units
from autograder.course import Course, open_course, write_seed_file
from autograder.errors import MissingLibrary

if TYPE_CHECKING:
    from autograder.build.command import BuiltUnit
    from autograder.build.summary import WrittenQuestion


def build(
    units: Units = None,
    out: Out = Path("dist"),
    vectors: Annotated[
        str | None,
        typer.Option(help="A word2vec or GloVe file, a text corpus, or a Hugging Face model."),
    ] = None,
    pages: Annotated[
        bool,
        typer.Option("--pages", help="Also write a handout, and the solution with its outputs."),
    ] = False,
    hub: Annotated[
        Path | None,
        typer.Option(help="Also write the units into this git repository, for a JupyterHub."),
    ] = None,
    course: CourseFolder = None,
) -> None:
    """Write each unit's student zip, autograder zip and solution notebook."""
    from autograder.build.command import build_unit, write_units
    from autograder.build.hub import require_no_secrets, write_hub_folder
    from autograder.migrations.imports import require_current_imports
    from autograder.vectors import describe_missing, load_vectors

    opened = open_course(course)
    names = list(dict.fromkeys(units or opened.units))
    require_current_imports(opened, names)
    if hub:
        require_no_secrets(hub, out)
    embedding = load_vectors(vectors) if vectors else None
    if embedding is not None:
        print(describe_missing(embedding), flush=True)
    seed_file = None
    if not opened.settings.seed:
        seed_file = write_seed_file(opened.folder or Path.cwd())
        print(_about_the_seed(seed_file), flush=True)
        opened = open_course(course)
    built, skipped = [], []
    for name in names:
        print(f"Building {name} ...", flush=True)
        try:
            built.append(build_unit(opened, name, embedding))
        except MissingLibrary as missing:
            if units:
                raise
            skipped.append(missing)
        else:
            for line in _warnings(built[-1]):
                print(f"Warning: {line}", flush=True)
    if pages:
        built = [_with_pages(unit) for unit in built]
    outdated = [page for unit in built for page in _outdated_pages(unit, out)]
    write_units(opened, built, out)
    for page in outdated:
        page.unlink()
        print(f"Removed {page}, which was out of date. --pages writes it again.")
    for unit in built:
        print("", *_summary(opened, unit, out), sep="\n")
    if hub:
        write_hub_folder(hub, built)
        print("", *_about_the_hub(hub, built), sep="\n")
    for cause in skipped:
        print(f"\nNot built: {cause}")
    if seed_file:  # again, since the summaries have pushed it off the screen
        print(f"\n{_about_the_seed(seed_file)}")
    if opened.has_public_seed:
        print(
            f"\nThe seed in {opened.file} is public, so students can work out these hidden cases. "
            "Before the next term, delete that line, and build again for a secret seed."
        )


def _with_pages(unit: "BuiltUnit") -> "BuiltUnit":
    import nbformat

    from autograder.build.solution_run import run_solution
    from autograder.site.unit_pages import handout_page, solution_page, undrawn_formulas

    print(f"Running the solution of {unit.name} ...", flush=True)
    stub, solution = nbformat.reads(unit.stub.decode(), 4), run_solution(unit)
    for formula in undrawn_formulas(solution):
        print(f"Warning: the pages cannot draw this formula, and show it as typed: {formula}")
    pages = {
        f"{unit.name}-handout.html": handout_page(stub, unit.name, unit.summary.title),
        f"{unit.name}-solution.html": solution_page(solution, unit.name, unit.summary.title),
    }
    return replace(unit, dist=unit.dist | pages)


def _outdated_pages(unit: "BuiltUnit", out: Path) -> list[Path]:
    """Return the pages of an earlier build that this one changes, and does not write again."""
    folder = out / unit.name
    pages = (folder / f"{unit.name}-{kind}.html" for kind in ("handout", "solution"))
    left = [page for page in pages if page.is_file() and page.name not in unit.dist]
    paths = ((folder / name, content) for name, content in unit.dist.items())
    return left if left and any(not p.is_file() or p.read_bytes() != c for p, c in paths) else []


def _about_the_hub(repository: Path, units: list["BuiltUnit"]) -> Iterator[str]:
    from autograder.build.hub import REQUIREMENTS, link_form

    yield f"For the hub: commit and push {repository}. Students get its whole repository."
    if not (repository / ".git").exists():
        yield "  It is no repository yet. Make it one of its own, apart from the course's: git init"
    yield f"  The libraries for the hub's image: {repository / REQUIREMENTS}"
    yield "  In each link, put the hub's host, the repository's address, and one name for the"
    yield "  students' folder. For Notebook 7, leave out `lab/`."
    for unit in units:
        yield f"    {link_form(unit.name)}"


def _about_the_seed(seed_file: Path) -> str:
    return (
        f"Wrote a new secret seed to {seed_file}, which git ignores. The hidden cases are drawn "
        "from it. Back it up, and share it among the staff: all must build and grade with the same "
        "one. If your course has one already, put that in its place and build again."
    )


def _warnings(unit: "BuiltUnit") -> Iterator[str]:
    yield from unit.summary.warnings
    if pins := " ".join(f"{name}=={pin}" for name, pin in unit.summary.other_versions.items()):
        yield (
            "the expected results were recorded with other versions than students and Gradescope "
            f"get. To have theirs: pip install {pins}"
        )


def _summary(course: Course, unit: "BuiltUnit", out: Path) -> Iterator[str]:
    summary, prefix = unit.summary, out / unit.name / unit.name
    yield summary.title
    yield f"  For students     {prefix}-student.zip"
    yield f"  For Gradescope   {prefix}-autograder.zip"
    yield f"  For staff only   {prefix}-solution.ipynb"
    if f"{unit.name}-handout.html" in unit.dist:
        yield f"  Page, students   {prefix}-handout.html"
        yield f"  Page, staff only {prefix}-solution.html"
    extra = summary.optional_code_points if summary.extra_credit else 0
    beyond = f" (and up to {extra:g} of extra credit)" if extra else ""
    yield f"  Autograder points: {summary.code_points:g}{beyond}"
    yield f"  Outline of the written questions: {summary.written_points:g} points"
    for question in summary.written:
        yield _outline_line(question, summary.extra_credit)
    for question in summary.written:
        if question.rubric_points != question.points:
            yield (
                f"  The rubric of `{question.name}` adds up to {question.rubric_points:g}, and "
                f"{course.file} makes the question worth {question.points:g}. "
                "Each line of the rubric was scaled to match."
            )


def _outline_line(question: "WrittenQuestion", extra_credit: bool) -> str:
    points, note = question.points, ""
    if question.optional:
        worth = f", up to {question.points:g} of extra credit" if extra_credit else ""
        points, note = 0, f" (optional{worth})"
    return f"    {points:4g}  Written {question.number}. {question.title}{note}"
