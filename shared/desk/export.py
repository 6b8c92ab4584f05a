"""Run the hand-in check: say what the grader will find, and write the zip to upload."""

import os
import sys
from pathlib import Path
from typing import Any

from tqdm import tqdm

from shared.desk import colab, findings
from shared.desk.advice import outdated_notice
from shared.desk.kernel import running_shell, say
from shared.desk.open_notebook import (
    folders_to_watch,
    has_a_page,
    save_open_notebook,
    save_when_finished,
)
from shared.desk.saved import Copies, SavedNotebook, Unusable
from shared.desk.upload import upload_files, write_zip
from shared.execution.check import STAGES, SubmissionCheck, check_submission
from shared.execution.limits import GraderFault
from shared.feedback.suite import Suite
from shared.notebook import tags
from shared.notebook.cells import Unreadable
from shared.notebook.handout import Handout

_IN_A_CELL = 'name its file in a new cell: grader.export("my notebook.ipynb")'
_IN_A_TERMINAL = 'name its file: python3 start.py check "my notebook.ipynb"'


def export_from_terminal(suite: Suite, notebook: Path | None) -> bool:
    """Check a saved notebook. Return True if a zip was written, with all that is required done."""
    try:
        saved = _named_or_worked(notebook, Handout.load(suite.folder), _IN_A_TERMINAL)
        return _export(suite, saved, _as_last_saved(saved))
    except Unusable as problem:
        say(f"No zip was written. {problem}")
        return False


def export_from_kernel(suite: Suite, names: dict[str, Any], notebook: str | Path | None) -> None:
    """Check the open notebook, or the one named. `names` are the kernel's variables."""
    handout = Handout.load(suite.folder)
    named = Path(notebook) if notebook else None
    has_page = has_a_page(running_shell()) and not colab.on_colab()
    folders = [*([named.parent] if named else []), *folders_to_watch(names, suite.folder)]
    opened = save_open_notebook(folders) if has_page else None
    try:
        if named is None and colab.on_colab():
            with colab.open_notebook(handout) as saved:
                _export(suite, saved, "this notebook")
            colab.download(_zip_path(saved))
        elif opened and (named is None or named.resolve() == opened.resolve()):
            described = f"this notebook, saved just now as {opened.name}"
            _export(suite, SavedNotebook(opened, handout), described)
        else:
            saved = _named_or_worked(named, handout, _IN_A_CELL)
            warning = "" if opened else _why_it_may_be_behind(suite, saved, has_page)
            _export(suite, saved, _as_last_saved(saved), warning)
    except Unusable as problem:
        say(f"No zip was written. {problem}")
    finally:
        if opened:
            save_when_finished()


def _named_or_worked(named: Path | None, handout: Handout, how_to_name: str) -> SavedNotebook:
    if named:
        return SavedNotebook(named, handout)
    return Copies.in_folder(Path(), handout).the_worked_one(how_to_name)


def _as_last_saved(saved: SavedNotebook) -> str:
    return f"{saved.path.name} as it was last saved"


def _why_it_may_be_behind(suite: Suite, saved: SavedNotebook, has_page: bool) -> str:
    if ahead := _last_run_but_not_saved(suite, saved):
        return f"the saved file is behind. It lacks what you last ran for {', '.join(ahead)}."
    if has_page:
        return (
            "the open notebook could not be saved from here, so the zip holds "
            f"{_as_last_saved(saved)}, and nothing that you typed later."
        )
    return ""


def _last_run_but_not_saved(suite: Suite, saved: SavedNotebook) -> list[str]:
    """Return the answers whose cell, as the kernel last ran it, is not in the file."""
    shell = running_shell()
    history = shell.history_manager.input_hist_raw if shell else []
    kept = {tags.digest(cell.source) for cell in saved.cells}
    last = {name: text for text in history for name in suite.questions if _sets(text, name)}
    return [name for name, text in last.items() if tags.digest(text) not in kept]


def _sets(source: str, answer: str) -> bool:
    return f"def {answer}(" in source or f"\n{answer} = " in f"\n{source}"


def _export(suite: Suite, saved: SavedNotebook, described: str, warning: str = "") -> bool:
    say(f"Checking {described} ...")
    upload = _zip_path(saved)
    try:
        checked = _check_with_a_bar(suite, saved.path)
        files = upload_files(saved, checked.files)
        done = findings.report_code(suite, checked)
        done &= findings.report_written(suite, saved, files)
        write_zip(upload, files)
    except (OSError, Unreadable, GraderFault) as error:
        raise Unusable(
            f"The check could not finish: {str(error).rstrip('.')}. An earlier {upload.name} lacks "
            "this work. If this happens again, upload the notebook itself."
        ) from None
    print()
    risks = list(findings.risks(suite, checked))
    for risk in risks:
        print(f"WARNING: {risk}\n")
    if saved.handout.is_outdated(cell.source for cell in saved.cells):
        say(outdated_notice())
    say(f"Wrote {upload.name}, with {', '.join(files)}.")
    if "JUPYTERHUB_USER" in os.environ:
        say("To get it onto your computer, right-click it in the list of files, and Download.")
    place = suite.read("unit.json")["hand_in"]
    if warning:
        say(f"WARNING: {warning}")
        say("Before you upload, save the notebook (Ctrl+S) and run this cell again.")
    elif risks:
        say("Deal with each warning before you upload it, or it may cost you points.")
    elif done:
        say(f"Upload it to {place}. The hidden checks run after that.")
    else:
        say(f"You can upload it to {place} as it is, for the points of what is done.")
    return done and not risks


def _check_with_a_bar(suite: Suite, notebook: Path) -> SubmissionCheck:
    with tqdm(total=STAGES, file=sys.stdout, bar_format="{l_bar}{bar:30}|", mininterval=0) as bar:
        checked = check_submission(suite, notebook, bar.update)
    print()
    return checked


def _zip_path(saved: SavedNotebook) -> Path:
    return saved.path.with_name(f"{saved.handout.unit}-upload.zip")
