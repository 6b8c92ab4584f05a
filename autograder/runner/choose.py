"""Which file of an upload is the student's work, and which files go with it."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograder.runner.grading import Grading
from autograder.runner.notes import Note, NoteKind, RefusalKind
from autograder.runner.upload import File, Refused, Upload
from shared.execution.own_files import OwnFiles, choose_files
from shared.execution.program import Program
from shared.execution.slices import Slicer
from shared.execution.syntax import parse_python
from shared.notebook.cells import (
    MAX_CODE_CHARACTERS,
    Cell,
    Unreadable,
    notebook_cells,
    script_cells,
)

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
    """A notebook or script."""

    path: PurePosixPath
    archives: int
    is_notebook: bool
    content: bytes
    program: Program
    files: OwnFiles
    left_out: list[str]  # files that it names, and that are past the limit

    def count(self, only_written: bool) -> int:
        holds = self.program.seems_written if only_written else self.program.mentions
        return sum(map(holds, self.program.answers))

    def uses(self, other: "Work") -> bool:
        """Whether it imports or runs the other, which is then a helper and no second copy."""
        runs = (s.text for s in self.program.own if "run_line_magic('run'" in s.text)
        is_named = str(other.path) in self.program.modules or other.path.name in "".join(runs)
        return other is not self and is_named

    @property
    def graded_code(self) -> frozenset[str]:
        slicer = Slicer(self.program, {})
        parts = (slicer.own_code(name) for name in self.program.answers)
        return frozenset(_without_layout(s.text) for part in parts for s in part.statements)


@dataclass
class _Contents:
    """An upload, sorted by what its files are. The lists of text are for the student."""

    candidates: list[tuple[File, bool, list[Cell]]] = field(default_factory=list)
    files: dict[str, File] = field(default_factory=dict)  # all but ours
    unreadable: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    ours: set[str] = field(default_factory=set)

    def add(self, file: File) -> None:
        is_notebook = not file.is_archive and _is_notebook(file)
        if not is_notebook and (folders := _OURS.intersection(file.path.parts[:-1])):
            self.ours |= folders
            return
        self.files[str(file.path)] = file
        if file.is_archive:
            return
        if kind := _other_format(file):
            named_as_work = ".ipynb" in file.path.name.lower()
            (self.unreadable if named_as_work else self.others).append(f"{file.path} is {kind}.")
        elif is_notebook or _is_script(file):
            try:
                content, name = file.content, file.path.name
                cells = notebook_cells(content) if is_notebook else script_cells(content, name)
                self.candidates.append((file, is_notebook, cells))
            except Unreadable as error:
                self.unreadable.append(f"{file.path} {error}.")
        else:
            self.others.append(f"{file.path} is neither a notebook nor a Python script.")


def choose_work(place: Path, suite: Grading) -> tuple[Work, dict[str, bytes], list[Note]]:
    """The work to grade, the upload's files by path, and what the student is told of the choice."""
    upload, contents = Upload(place), _Contents()
    for file in upload:
        contents.add(file)
    unreadable = contents.unreadable + upload.problems
    works = [_work(*candidate, contents.files, suite) for candidate in contents.candidates]
    works = [work for work in works if not any(other.uses(work) for other in works)] or works
    worked = [work for work in works if work.count(only_written=True)]
    # A copy of the unit's notebook has most of its cells. Scratch work tries out a few.
    copies = [work for work in worked if 2 * work.count(only_written=False) > len(suite.answers)]
    blank = sorted(works, key=lambda work: -work.count(only_written=False))[:1]
    # The real work may be in a file that cannot be read.
    may_be_lost = any(re.search(r"\.ipynb|archive|password", text) for text in unreadable)
    if copies or (worked and not may_be_lost):
        chosen = _one_of(copies or worked, suite)
    elif blank and _may_hold_answers(blank[0], suite) and not may_be_lost:
        chosen = blank[0]
    else:
        causes = unreadable or [_why_not(work, suite) for work in works if work.is_notebook]
        causes = causes or contents.others or [_why_not(work, suite) for work in works]
        raise Refused(
            "\n".join(causes[:5] or ["The upload is empty: it holds no notebook."])
            + f"\nSave {suite.unit}.ipynb, and upload it, or the zip that its last cell writes.",
            RefusalKind.UNREADABLE
            if unreadable
            else RefusalKind.OTHER_UNIT
            if any(_other_unit(work, suite) for work in works)
            else RefusalKind.NO_NOTEBOOK,
        )
    notes = [Note(NoteKind.FILE_LEFT_OUT, (name,)) for name in chosen.left_out[:5]]
    notes += [Note(NoteKind.UNREADABLE_FILE, (cause,)) for cause in unreadable[:5]]
    if rest := [w.path for w in works if w is not chosen and (w.is_notebook or w in worked)]:
        notes.insert(0, Note(NoteKind.NOT_GRADED, tuple(map(str, rest[:10]))))
    if folders := tuple(f"{name}/" for name in sorted(contents.ours)):
        notes.insert(0, Note(NoteKind.OURS_IGNORED, folders))
    return chosen, {name: file.content for name, file in contents.files.items()}, notes


def _work(
    file: File, is_notebook: bool, cells: list[Cell], files: dict[str, File], suite: Grading
) -> Work:
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    beside = _beside(file.path, code, files, suite.folder / "files" / "data")
    names, left_out = choose_files({name: len(files[name].content) for name in beside}, code)
    own = OwnFiles({name: files[name].content for name in names}, str(file.path.parent))
    program = Program(cells, suite, own.contents)
    return Work(file.path, file.archives, is_notebook, file.content, program, own, left_out)


def _beside(path: PurePosixPath, code: str, files: dict[str, File], data: Path) -> list[str]:
    """The files that the code could use. An archive that it names is given to it unopened."""
    whole = {f.path for f in files.values() if f.is_archive and f.path.name in code}
    whole -= set(path.parents)
    ours = {(path.parent / "data" / p.name, p.stat().st_size) for p in data.glob("*")}

    def is_wanted(file: File) -> bool:
        if file.is_archive:
            return file.path in whole
        if file.path.suffix == ".ipynb" and file.path.name not in code:
            return False
        return whole.isdisjoint(file.path.parents) and (file.path, len(file.content)) not in ours

    return [name for name, file in files.items() if file.path != path and is_wanted(file)]


def _may_hold_answers(work: Work, suite: Grading) -> bool:
    """Code may make its answers in ways that no text shows, so in doubt it is run."""
    if work.count(only_written=False):
        return True
    texts = [c.source.encode() for c in work.program.cells if c.kind == "code"]
    if _other_unit(work, suite) or not any(s.uses_strings or s.imports for s in work.program.own):
        return False
    texts += work.files.contents.values()
    return any(name.encode() in text for name in suite.answers for text in texts)


def _other_unit(work: Work, suite: Grading) -> str | None:
    text = "\n".join(cell.source for cell in work.program.cells)
    found = re.search(r"Checker\(.(\w{1,40})", text)
    return found[1] if found and found[1] != suite.unit else None


def _without_layout(statement: str) -> str:
    with suppress(SyntaxError):
        return ast.dump(parse_python(statement))
    return statement


def _one_of(works: list[Work], suite: Grading) -> Work:
    def rank(work: Work) -> tuple[bool, int, int]:
        return work.path.name.lower() != f"{suite.unit}.ipynb", work.archives, len(work.path.parts)

    # Of two with the right name, the inner one is an earlier export or a backup.
    best = min(map(rank, works))
    works = works if best[0] else [work for work in works if rank(work) == best]
    if len(works) > 1 and len({work.graded_code for work in works}) > 1:
        names = " and ".join(str(work.path) for work in works[:10])
        raise Refused(
            f"The upload holds different worked copies: {names}. Upload only the one that "
            f"you want graded, or give it alone the name {suite.unit}.ipynb.",
            RefusalKind.SEVERAL_COPIES,
        )
    return max(works, key=lambda w: (w.is_notebook, sum(len(c.source) for c in w.program.cells)))


def _why_not(work: Work, suite: Grading) -> str:
    text = "\n".join(cell.source for cell in work.program.cells)
    if not text.strip():
        return f"{work.path} is empty."
    if unit := _other_unit(work, suite):
        return f"{work.path} is the notebook of {unit}, and this assignment is {suite.unit}."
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
    is_code = re.search(rb"(?m)^def \w+\(", file.content[:MAX_CODE_CHARACTERS])
    return ".py" in endings or bool(is_code and file.path.suffix.lower() in ("", ".txt", ".ipynb"))


def _other_format(file: File) -> str | None:
    head = file.content[:1024].lstrip()
    if not head and file.path.name != "__init__.py":
        return "empty"
    starts = (
        kind for mark, kind in _OTHER_FORMATS.items() if head.lower().startswith(mark.lower())
    )
    return next(starts, None)
