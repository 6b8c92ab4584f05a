"""The hand-in check: say what the grader will find in a notebook, and write the zip to upload."""

from pathlib import Path
from typing import Any

from shared.desk import colab, findings
from shared.desk.advice import outdated_notice
from shared.desk.kernel import running_shell, say
from shared.desk.open_notebook import folders_to_watch, has_a_page, save_open_notebook
from shared.desk.saved import Copies, Saved, Unusable
from shared.desk.upload import upload_files, write_zip
from shared.execution.rehearsal import rehearse
from shared.execution.runs import GraderFault
from shared.feedback.suite import Suite
from shared.notebook.cells import Unreadable
from shared.notebook.handout import Handout, marks

_IN_A_CELL = 'name its file in a new cell: grader.export("my notebook.ipynb")'
_IN_A_TERMINAL = 'name its file: python3 start.py check "my notebook.ipynb"'


def export_from_terminal(suite: Suite, notebook: Path | None) -> bool:
    """Whether a zip was written, with all that is required done."""
    handout = Handout.load(suite.folder)
    try:
        saved = Saved(notebook, handout) if notebook else _latest(handout, _IN_A_TERMINAL)
        return _export(suite, saved, f"{saved.path.name} ({saved.when})")
    except Unusable as problem:
        say(f"No zip was written. {problem}")
        return False


def export_from_kernel(suite: Suite, names: dict[str, Any], notebook: str | Path | None) -> None:
    handout = Handout.load(suite.folder)
    try:
        if notebook is None and colab.on_colab():
            with colab.open_notebook(handout) as saved:
                _export(suite, saved, "this notebook")
            colab.download(_zip_path(saved))
        else:
            _export_saved(suite, handout, names, Path(notebook) if notebook else None)
    except Unusable as problem:
        say(f"No zip was written. {problem}")


def _export_saved(
    suite: Suite, handout: Handout, names: dict[str, Any], named: Path | None
) -> None:
    is_watched = has_a_page(running_shell()) and not colab.on_colab()
    folders = [*([named.parent] if named else []), *folders_to_watch(names, suite.folder)]
    opened = save_open_notebook(folders) if is_watched else None
    if opened and (named is None or named.resolve() == opened.resolve()):
        _export(suite, Saved(opened, handout), f"this notebook, saved just now as {opened.name}")
        return
    saved = Saved(named, handout) if named else _latest(handout, _IN_A_CELL)
    described = f"{saved.path.name} ({saved.when})"
    warning = ""
    if not opened and (ahead := _last_run_but_not_saved(suite, saved)):
        warning = f"the saved file is behind. It lacks what you last ran for {', '.join(ahead)}."
    elif not opened and is_watched:
        warning = (
            f"the open notebook could not be saved from here, so the zip holds {described}, and "
            "nothing that you typed later."
        )
    _export(suite, saved, described, warning)


def _latest(handout: Handout, how_to_name: str) -> Saved:
    copies = Copies.in_folder(Path(), handout)
    saved = copies.latest(how_to_name)
    if others := [other.path.name for other in copies.readable if other is not saved]:
        say(f"{saved.path.name} is the newest copy with work in it. Left out: {', '.join(others)}.")
    return saved


def _last_run_but_not_saved(suite: Suite, saved: Saved) -> list[str]:
    """The answers whose cell, as the kernel last ran it, is not in the file."""
    shell = running_shell()
    history = shell.history_manager.input_hist_raw if shell else []
    kept = {marks.digest(cell.source) for cell in saved.cells}
    last = {name: text for text in history for name in suite.questions if f"def {name}(" in text}
    return [name for name, text in last.items() if marks.digest(text) not in kept]


def _export(suite: Suite, saved: Saved, described: str, warning: str = "") -> bool:
    say(f"Checking {described} ...")
    print(flush=True)
    upload = _zip_path(saved)
    try:
        rehearsal = rehearse(suite, saved.path)
        files = upload_files(saved, rehearsal.files)
        done = findings.report_code(suite, rehearsal)
        done &= findings.report_written(suite, saved, files)
        write_zip(upload, files)
    except (OSError, Unreadable, GraderFault) as error:
        raise Unusable(
            f"The check could not finish: {str(error).rstrip('.')}. An earlier {upload.name} lacks "
            "this work. If this happens again, upload the notebook itself."
        ) from None
    print()
    risks = list(findings.risks(suite, saved, rehearsal, files))
    for risk in risks:
        print(f"WARNING: {risk}\n")
    if saved.handout.is_outdated(cell.source for cell in saved.cells):
        say(outdated_notice())
    say(f"Wrote {upload.name}, with {', '.join(files)}.")
    if warning:
        say(f"WARNING: {warning}")
        say("Before you upload, save the notebook (Ctrl+S) and run this cell again.")
    elif risks:
        say("Deal with each warning before you upload it, or it may cost you points.")
    elif done:
        say("Upload it to Gradescope, where the hidden checks run.")
    else:
        say("You can upload it to Gradescope as it is, for the points of what is done.")
    return done and not risks


def _zip_path(saved: Saved) -> Path:
    return saved.path.with_name(f"{saved.handout.unit}-upload.zip")
