"""`fairlab gradebook`: read what was typed in gradebook.csv, and what rosters say."""

import shlex
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.options import Folder
from autograder.cli.pages import changing
from autograder.cli.printing import MAX_NAMED, tell, titled
from autograder.errors import FairlabError

if TYPE_CHECKING:
    from autograder.gradebook import Record
    from autograder.gradebook.sheet.taking import SheetChange


def gradebook(
    folder: Folder,
    roster: Annotated[
        list[Path] | None, typer.Option(help="Also take students, groups and times from this CSV.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Let typed cells replace marks that staff gave.")
    ] = False,
    discard_edits: Annotated[
        bool, typer.Option("--discard-edits", help="Set the sheet aside, and write it anew.")
    ] = False,
    as_typed: Annotated[
        bool,
        typer.Option("--as-typed", help="Overwrite, even with values that moved between rows."),
    ] = False,
) -> None:
    """Read what was typed in gradebook.csv, list each change, and write the sheet anew."""
    from autograder.cli import summaries
    from autograder.gradebook import sheet
    from autograder.gradebook.late import late_policy
    from autograder.gradebook.movement import moved, totals_of
    from autograder.gradebook.rosters import take_rosters
    from autograder.gradebook.totals import grades
    from autograder.lms.roster import read_roster

    with changing(folder, check_sheet=False) as record:
        unit, needs_times = record.outline, late_policy(record).costs_points
        rosters = [read_roster(path, unit.unit, unit.title, needs_times) for path in roster or ()]
        if not discard_edits:
            tell(_change_lines(_read(record, overwrite, as_typed)) or ["The sheet has no edits."])
        elif kept := sheet.discard_edits(record):
            tell([f"The sheet with its edits is kept as {kept}."])
        if rosters:
            before = totals_of(grades(record))
            tell(summaries.news_summary(take_rosters(record, rosters)))
        everyone = grades(record)
        if rosters:
            tell(summaries.movement_summary(moved(before, everyone)))
        tell(summaries.held_summary(folder, everyone, MAX_NAMED))
    for workbook in (
        folder / f"gradebook.{ending}" for ending in ("xlsx", "xls", "ods", "numbers")
    ):
        if workbook.exists():
            tell([f"{workbook} is not read. Save any marks in it as {sheet.FILE}, in CSV UTF-8."])


def _read(record: "Record", overwrite: bool, as_typed: bool) -> "list[SheetChange]":
    """Take the sheet's edits, or stop with the ways to go on."""
    from autograder.gradebook.sheet import read_gradebook
    from autograder.gradebook.sheet.reshuffles import Reshuffle
    from autograder.gradebook.sheet.taking import NeedsOverwrite

    try:
        return read_gradebook(record, overwrite, as_typed)
    except FairlabError as error:
        command = f"fairlab gradebook {shlex.quote(str(record.folder))}"
        lines = [str(error), "Mend the sheet, and run this again."]
        if isinstance(error, NeedsOverwrite | Reshuffle):
            flag = "--as-typed" if isinstance(error, Reshuffle) else "--overwrite"
            lines.append(f"If you meant these values: {command} {flag}")
        lines.append(f"To set all its edits aside: {command} --discard-edits")
        raise FairlabError("\n".join(lines)) from error


def _change_lines(changes: "list[SheetChange]") -> list[str]:
    from autograder.gradebook.sheet.taking import ChangeKind

    titles = {
        ChangeKind.MARK: "Marks",
        ChangeKind.OVERRIDE: "Overrides, which stand until their cells are cleared",
        ChangeKind.TIME: "Times",
        ChangeKind.IDENTITY: "Names, ids and emails",
        ChangeKind.JOINED: "Uploads that now belong to the student with the typed id or email",
        ChangeKind.NOTE: "Notes, which change no points. To excuse a student, run `fairlab drop`, "
        "or type `excused` as their lateness",
        ChangeKind.OUTDATED: "Changed since this sheet was written. To go back to the earlier "
        "points, open gradebook.csv again and type them there",
        ChangeKind.OWN_CELL: "Cells in your own columns",
        ChangeKind.OWN_ADDED: "Your own, which count for nothing",
        ChangeKind.OWN_REMOVED: "Your own, replaced or removed. `fairlab show` has their text",
    }
    lists = defaultdict(list)
    for each in changes:
        what = each.new or each.old
        if each.column:
            what = f"{each.column} {each.old[:80] or 'blank'} -> {each.new[:80] or 'blank'}"
        lists[each.kind].append(f"{each.student}: {what}" if each.student else what)
    return titled({title: lists[kind] for kind, title in titles.items()}, None)
