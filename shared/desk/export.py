"""Say what the saved notebook still lacks, and write the zip to upload."""

import os
import time
import zipfile
from collections.abc import Mapping
from pathlib import Path
from textwrap import fill
from typing import Any

from shared.desk import colab
from shared.desk.fresh import check_saved
from shared.desk.saved import answers_ahead, read_saved
from shared.feedback.report import WIDTH
from shared.feedback.suite import Item, Suite
from shared.reading.cells import Unreadable
from shared.reading.plan import Slice
from shared.reading.program import Program
from shared.reading.statements import Role
from shared.reading.written import written_answers


def export_from_kernel(suite: Suite, names: Mapping[str, Any], notebook: str | Path | None) -> None:
    if notebook is None and colab.on_colab():
        colab.save_notebook(notebook := Path(f"{suite.unit}.ipynb"))
    # VS Code and JupyterLab each say which file a kernel belongs to.
    hints = [names.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME")]
    path = Path(notebook) if notebook else find_notebook(suite, [str(h) for h in hints if h])
    history = [source for source in names.get("In", []) if isinstance(source, str)]
    if path and export(suite, path, history) is not None and colab.on_colab():
        colab.download(upload_path(suite, path))


def find_notebook(suite: Suite, hints: list[str]) -> Path | None:
    named = [*hints, *(Path(hint).name for hint in hints), f"{suite.unit}.ipynb"]
    found = [Path(name) for name in named if name.endswith(".ipynb") and Path(name).is_file()]
    beside = sorted(Path().glob("*.ipynb"))
    if found or len(beside) == 1:
        return (found or beside)[0]
    print(
        f"There is no {suite.unit}.ipynb in {Path.cwd()}. Name your notebook's file: "
        'grader.export("my notebook.ipynb"), or in a terminal, after the command.'
    )
    return None


def upload_path(suite: Suite, notebook: Path) -> Path:
    return notebook.with_name(f"{suite.unit}-upload.zip")


def export(suite: Suite, notebook: Path, history: list[str]) -> bool | None:
    """Whether all that is required is done; None if no zip could be written."""
    try:
        program = read_saved(suite, notebook)
    except (Unreadable, OSError) as error:
        problem = f"cannot be read: {error.strerror}" if isinstance(error, OSError) else error
        print(f"{notebook} {problem}. No zip was written.")
        return None
    print(f"Checking {notebook.name}, {_last_saved(notebook)} ...\n", flush=True)
    done = _report_code(suite, notebook, program) & _report_written(suite, program)
    upload = upload_path(suite, notebook)
    with zipfile.ZipFile(upload, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.write(notebook, f"{suite.unit}.ipynb")
        for module in sorted(program.imported_modules()):
            archive.writestr(module, program.modules[module])
    print(f"\nWrote {upload.name}.", end=" ")
    if ahead := answers_ahead(suite, program, history):
        print("Do not upload it yet.\nWARNING: the saved file is behind.")
        print(fill(f"It lacks what you last ran for {', '.join(ahead)}.", WIDTH))
        print("Save the notebook, and run this cell again.")
        print("(If you saved a change to that code without running it, run it first.)")
    elif done:
        print("Upload it to Gradescope, where the hidden checks run.")
    else:
        print("You can upload it to Gradescope as it is, for the points of what is done.")
    return done


def _last_saved(notebook: Path) -> str:
    saved = notebook.stat().st_mtime
    if time.time() - saved > 365 * 24 * 3600:  # the date that all files of a student zip have
        return "which has not been saved since it was handed out"
    return time.strftime("as saved at %H:%M:%S on %d %B", time.localtime(saved))


def _report_code(suite: Suite, notebook: Path, program: Program) -> bool:
    written = [name for name in suite.questions if program.is_written(name)]
    results = check_saved(suite, notebook, written)
    passing, unanswered = set(), []
    for name, item in suite.questions.items():
        if name in results:
            imports = Slice(program, name).plan().imports
            if foreign := program.foreign_imports(imports, suite.libraries):
                print(f"{name}: it imports {', '.join(foreign)}, which the grader does not have.")
            elif results[name].passed:
                passing.add(name)
            else:
                print(results[name].report)
        elif program.is_damaged(name) or not _has_stub(program, name):
            print(f"{name}: {program.why_missing(name)}")
        else:
            unanswered.append(_listed(item, name))
    required = {name for name, item in suite.questions.items() if not item.optional}
    count = f"{len(passing & required)} of {len(required)}"
    print(f"Code: {count} required answers pass their public checks.")
    if unanswered:
        print(fill(f"  Unanswered: {', '.join(unanswered)}", WIDTH, subsequent_indent="    "))
    return required <= passing


def _report_written(suite: Suite, program: Program) -> bool:
    answers = written_answers(program.cells, suite.written, suite.openings)
    required = [name for name, item in suite.written.items() if not item.optional]
    answered = [name for name in required if answers[name]]
    print(f"Written: {len(answered)} of {len(required)} required questions have an answer.")
    for name, item in suite.written.items():
        if not answers[name]:
            print(f"  Unanswered: {_listed(item, f'Written {item.number}. {item.title}')}")
    return answered == required


def _has_stub(program: Program, name: str) -> bool:
    return any(statement.role is Role.STUB for statement in program.bindings.get(name, ()))


def _listed(item: Item, label: str) -> str:
    return f"{label} (optional)" if item.optional else label
