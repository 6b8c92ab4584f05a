"""The commands that hand grades and feedback back to the LMS. They change nothing in the record."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.options import AsZero, Folder
from autograder.cli.pages import opened
from autograder.cli.printing import listing, tell, titled
from autograder.errors import FairlabError

if TYPE_CHECKING:
    from autograder.gradebook import Record
    from autograder.gradebook.export import Export
    from autograder.gradebook.totals import StudentGrade


def export(
    folder: Folder,
    sheet: Annotated[Path, typer.Option(help="The grade sheet that you downloaded from the LMS.")],
    out: Annotated[Path, typer.Option(help="The file to write, and to import into the LMS.")],
    column: Annotated[
        str | None, typer.Option(help="The column to fill. By default, the unit's.")
    ] = None,
    add_column: Annotated[
        bool, typer.Option("--add-column", help="Add the column if the sheet has none.")
    ] = False,
    scale: Annotated[
        bool, typer.Option("--scale", help="Scale the totals to the sheet's maximum.")
    ] = False,
    unmarked_as_zero: AsZero = False,
) -> None:
    """Write the final totals in the form of an LMS's grade sheet, without its other grades."""
    from autograder.cli.summaries import held_summary
    from autograder.files import write_atomically
    from autograder.gradebook.destinations import check_export_file
    from autograder.gradebook.export import export_totals

    check_export_file(out, sheet)
    with opened(folder) as record, _with_advice(record):
        done = export_totals(
            record,
            sheet,
            column=column,
            add_column=add_column,
            unmarked_as_zero=unmarked_as_zero,
            scale=scale,
        )
    write_atomically(out, done.sheet.to_bytes())
    totals = "1 total" if len(done.exported) == 1 else f"{len(done.exported)} totals"
    scaled = "" if done.scale == 1 else f", multiplied by {done.scale:g},"
    tell([f"Wrote {out}, with {totals}{scaled} in the column `{done.heading}`."])
    tell(_remark_lines(done) + _caution_lines(done.exported))
    if done.held:
        tell(["Held totals were left out. Settle them, and export again."])
        tell(held_summary(folder, done.held))


def feedback(
    folder: Folder,
    out: Annotated[
        Path | None, typer.Option(help="The folder to write to. By default, DIR/feedback.")
    ] = None,
    unmarked_as_zero: AsZero = False,
) -> None:
    """Write a page for each student, and a zip of them that their LMS takes back."""
    from autograder.cli.summaries import held_summary
    from autograder.site.feedback import write_feedback

    out = out or folder / "feedback"
    with opened(folder) as record, _with_advice(record):
        done = write_feedback(record, out, unmarked_as_zero)
    advice = done.lms.feedback_advice or "It has everyone's pages, so keep it from students."
    tell([f"Wrote {done.pages} pages in {out}, and {done.archive}. {advice}"])
    title = "Not in the zip, so send them their page from the folder"
    tell(titled({title: [student.label for student in done.not_in_zip]}, None))
    if done.pages == len(done.not_in_zip) > 0:
        tell(["The zip is empty. Give grade-class the LMS's download again, then repeat this."])
    if done.held:
        tell(["Students whose totals are held have no page."])
        tell(held_summary(folder, done.held))


@contextmanager
def _with_advice(record: "Record") -> Iterator[None]:
    """Add to a refusal who it concerns, and the command that lifts it."""
    from autograder.gradebook.export import SheetHasNews, Unmarked, roster_command

    try:
        yield
    except Unmarked as error:
        lines = [f"{g.student.label}: {', '.join(g.unmarked)}" for g in error.waiting]
        raise FairlabError(
            f"{error}{listing(lines)}\nMark them with `fairlab mark "
            f"{shlex.quote(str(record.folder))}`, or give --unmarked-as-zero."
        ) from error
    except SheetHasNews as error:
        lines = [
            f"{each.student.label}: {each.kind.replace('_', ' ')} {each.detail}".strip()
            for each in error.news
        ]
        raise FairlabError(
            f"{error}{listing(lines)}\nNothing was written. First run: "
            f"{roster_command(record, error.path)}"
        ) from error


def _remark_lines(done: "Export") -> list[str]:
    from autograder.gradebook.export import RemarkKind

    titles = {
        RemarkKind.NO_ROW: "NOT EXPORTED, since no row of the sheet is certainly theirs",
        RemarkKind.UNKNOWN_STUDENT: "Left out, since they match no student of the class. To add "
        "them, give the sheet to `fairlab gradebook --roster`",
        RemarkKind.DROPPED: "Left out, since they were dropped. See `fairlab drop --undo`",
        RemarkKind.CELL_HAS_TEXT: "NOT EXPORTED, since their cell has text. Clear it to fill it",
        RemarkKind.REPLACED: "The sheet had another grade",
        RemarkKind.ABOVE_MAXIMUM: "Above the sheet's maximum, which an LMS may skip or cap",
        RemarkKind.MATCHED_BY_NAME: "Matched by name alone",
    }
    lists = {
        title: [": ".join(filter(None, remark)) for remark in done.remarks.get(kind, ())]
        for kind, title in titles.items()
    }
    return titled(lists, None)


def _caution_lines(exported: "list[StudentGrade]") -> list[str]:
    """Return the exported totals that are final, and that staff may still want to see."""
    from autograder.gradebook.notices import NoticeKind, notices
    from autograder.gradebook.totals import MISSING
    from autograder.lms.sheet import number_text

    titles = {
        MISSING: "Handed in nothing",
        NoticeKind.REFUSED: "Handed in something that could not be graded",
        NoticeKind.FLAGGED: "Still flagged for a second look",
        NoticeKind.EARLIER_OVERRIDE: "An override from before their latest upload still counts",
        NoticeKind.EARLIER_TESTS: "Graded with earlier tests",
    }
    lists: dict[str, list[str]] = {title: [] for title in titles.values()}
    for grade in exported:
        for kind in {grade.status, *(notice.kind for notice in notices(grade))} & titles.keys():
            lists[titles[kind]].append(f"{grade.student.label}: {number_text(grade.total)}")
    return titled(lists)
