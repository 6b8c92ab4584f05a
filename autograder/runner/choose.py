"""Which file of an upload is the student's work."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autograder.runner.upload import File, Refused, Upload
from shared.feedback.suite import Suite
from shared.reading.cells import Cell, Unreadable, notebook_cells, script_cells
from shared.reading.plan import Slice
from shared.reading.program import Program

MAX_OWN_FILE_BYTES = 2_000_000  # for all the modules and data beside the notebook, together
_OURS = {"shared", "tests"}
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"Rar!": "a RAR archive, and only zip and tar archives are opened",
    b"7z\xbc": "a 7z archive, and only zip and tar archives are opened",
}


@dataclass(frozen=True)
class Work:
    """A notebook or script, with the files that lie beside it."""

    path: PurePosixPath
    archives: int
    is_notebook: bool
    program: Program
    files: dict[str, bytes]

    def count(self, only_written: bool) -> int:
        holds = self.program.is_written if only_written else self.program.mentions
        return sum(map(holds, self.program.answers))

    @property
    def graded_code(self) -> frozenset[str]:
        slices = (Slice(self.program, name) for name in self.program.answers)
        dumps = {ast.dump(statement.node) for part in slices for statement in part.statements}
        return frozenset(dumps | {repr(self.files.get(m)) for m in self.program.imported_modules()})


def choose_work(place: Path, suite: Suite) -> tuple[Work, list[str]]:
    """The work to grade, and what the student should be told of the choice."""
    upload = Upload(place)
    works, unreadable, others, notes = _read(upload, suite)
    unreadable += upload.problems
    imported = {w.path.parent / m for w in works for m in w.program.imported_modules()}
    works = [work for work in works if work.is_notebook or work.path not in imported]
    worked = [work for work in works if work.count(only_written=True)]
    # A copy of the unit's notebook has most of its cells. Scratch work tries out a few.
    copies = [work for work in worked if 2 * work.count(only_written=False) > len(suite.answers)]
    blank = sorted(works, key=lambda work: -work.count(only_written=False))[:1]
    # The real work may be in a file that cannot be read.
    may_be_lost = any(re.search(r"\.ipynb|archive|password", text) for text in unreadable)
    if copies or (worked and not may_be_lost):
        chosen = _one_of(copies or worked, suite)
    elif blank and blank[0].count(only_written=False) and not may_be_lost:
        chosen = blank[0]
    else:
        causes = unreadable or [_why_not(work, suite) for work in works if work.is_notebook]
        causes = causes or others or [_why_not(work, suite) for work in works]
        raise Refused(
            "\n".join(causes[:5] or ["The upload is empty: it holds no notebook."])
            + f"\nSave {suite.unit}.ipynb, and upload it, or the zip that its last cell writes."
        )
    rest = [w.path for w in works if w is not chosen and (w.is_notebook or w in worked)]
    notes += [f"Not graded: {', '.join(map(str, rest[:10]))}."] if rest else []
    return chosen, notes + unreadable[:5]


def _read(upload: Upload, suite: Suite) -> tuple[list[Work], list[str], list[str], list[str]]:
    """The readable works, then messages: on those that are not, on other files, on ours."""
    found: list[tuple[PurePosixPath, int, bool, list[Cell]]] = []
    small: dict[PurePosixPath, bytes] = {}
    unreadable: list[str] = []
    others: list[str] = []
    ours = set()
    for file in upload:
        is_notebook = _is_notebook(file)
        if not is_notebook and (folders := _OURS.intersection(file.path.parts[:-1])):
            ours |= folders
            continue
        if not is_notebook and len(file.content) <= MAX_OWN_FILE_BYTES:
            small[file.path] = file.content
        if kind := _other_format(file):
            named_as_work = ".ipynb" in file.path.name.lower()
            (unreadable if named_as_work else others).append(f"{file.path} is {kind}.")
        elif is_notebook or _is_script(file):
            try:
                content, name = file.content, file.path.name
                cells = notebook_cells(content) if is_notebook else script_cells(content, name)
                found.append((file.path, file.archives, is_notebook, cells))
            except Unreadable as error:
                unreadable.append(f"{file.path} {error}.")
        else:
            others.append(f"{file.path} is neither a notebook nor a Python script.")
    works = []
    for path, archives, is_notebook, cells in found:
        files = _files_beside(path, small)
        modules = {name: content for name, content in files.items() if name.endswith(".py")}
        program = Program(cells, suite.answers, modules)
        program.supply_imports(suite.imports)
        works.append(Work(path, archives, is_notebook, program, files | program.modules))
    folders_text = " and ".join(f"{name}/" for name in sorted(ours))
    notes = [f"Ignored: {folders_text} in the upload. The grader uses its own."] if ours else []
    return works, unreadable, others, notes


def _one_of(works: list[Work], suite: Suite) -> Work:
    def rank(work: Work) -> tuple[bool, int, int]:
        return work.path.name.lower() != f"{suite.unit}.ipynb", work.archives, len(work.path.parts)

    # Of two with the right name, the inner one is an earlier export or a backup.
    best = min(map(rank, works))
    works = works if best[0] else [work for work in works if rank(work) == best]
    if len(works) > 1 and len({work.graded_code for work in works}) > 1:
        names = " and ".join(str(work.path) for work in works[:10])
        raise Refused(
            f"The upload holds different worked copies: {names}. Upload only the one that "
            f"you want graded, or give it alone the name {suite.unit}.ipynb."
        )
    return max(works, key=lambda w: (w.is_notebook, sum(len(c.source) for c in w.program.cells)))


def _why_not(work: Work, suite: Suite) -> str:
    text = "\n".join(cell.source for cell in work.program.cells)
    if not text.strip():
        return f"{work.path} is empty."
    if (unit := re.search(r"Checker\(.(\w{1,40})", text)) and unit[1] != suite.unit:
        return f"{work.path} is the notebook of {unit[1]}, and this assignment is {suite.unit}."
    return f"{work.path} defines none of {suite.unit}'s functions, such as {suite.answers[0]}."


def _is_notebook(file: File) -> bool:
    """By its content too, since a browser may give it any ending."""
    head = file.content[:4096].replace(b"\0", b"")
    has_keys = re.match(
        rb'[\xef\xbb\xbf\xfe\xff\s]*\{.*"(cells|nbformat|kernelspec)"\s*:', head, re.S
    )
    if has_keys and ".py" not in file.path.suffixes:
        return True
    return file.path.suffix.lower() == ".ipynb" and not _is_script(file)


def _is_script(file: File) -> bool:
    endings = [suffix.lower() for suffix in file.path.suffixes]
    is_code = re.search(rb"(?m)^def \w+\(", file.content[:MAX_OWN_FILE_BYTES])
    return ".py" in endings or bool(is_code and file.path.suffix.lower() in ("", ".txt", ".ipynb"))


def _other_format(file: File) -> str | None:
    head = file.content[:1024].lstrip()
    if not head and file.path.name != "__init__.py":
        return "empty"
    starts = (
        kind for mark, kind in _OTHER_FORMATS.items() if head.lower().startswith(mark.lower())
    )
    return next(starts, None)


def _files_beside(path: PurePosixPath, small: dict[PurePosixPath, bytes]) -> dict[str, bytes]:
    """Modules first, and the nearest first. One from another folder keeps only its name."""
    files: dict[str, bytes] = {}
    room = MAX_OWN_FILE_BYTES
    for other in sorted(small, key=lambda p: (p.suffix != ".py", path.parent not in p.parents)):
        is_near = path.parent in other.parents
        name = str(other.relative_to(path.parent)) if is_near else other.name
        is_wanted = other.suffix == ".py" or (is_near and len(small[other]) < room // 20)
        if other != path and is_wanted and name not in files and len(small[other]) <= room:
            files[name] = small[other]
            room -= len(small[other])
    return files
