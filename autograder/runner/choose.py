"""Choose the file of an upload that is the student's work, and the files that go with it.

The work is the copy of the unit's notebook that has answers written in it. Of several that differ,
the outermost one with the unit's name counts, and if none has that name the upload is refused.
A *copy* is a notebook or script that has over half of the unit's functions. Where the upload has no
worked copy, any file with a written answer serves as one, and failing that the untouched stub.
"""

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
    """A notebook or script of an upload, with the files that it may use."""

    file: File
    is_notebook: bool
    cells: list[Cell]
    program: Program
    files: OwnFiles
    left_out: list[str]  # files that it names, and that are past the limit

    @property
    def path(self) -> PurePosixPath:
        return self.file.path

    @property
    def _telling_names(self) -> list[str]:
        """Return the answers that show a notebook to be this unit's. All units have `findings`."""
        return self.program.answers or self.program.values

    @property
    def is_worked(self) -> bool:
        names = [*self.program.answers, *self.program.values] if self.functions else []
        return any(map(self.program.seems_written, names))

    @property
    def functions(self) -> int:
        """Return how many of the unit's functions it has, written or not."""
        return sum(map(self.program.mentions, self._telling_names))

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells if cell.kind == "code")

    @property
    def stated_unit(self) -> str | None:
        """Return the unit that its `Checker` is made for."""
        found = re.search(r"Checker\(.(\w{1,40})", self.code)
        return found[1] if found else None

    @property
    def answers_code(self) -> frozenset[str]:
        """Return the code of its answers, in a form that no layout changes."""
        names = [*self.program.answers, *self.program.values]
        statements = (s for name in names for s in self.program.code_of(name))
        return frozenset(_without_layout(statement.text) for statement in statements)

    def uses(self, other: "Work") -> bool:
        """Return True if it imports or runs `other`, which is then a helper and no second copy."""
        runs = "".join(s.text for s in self.program.own if s.runs_text)
        is_named = str(other.path) in self.program.modules or other.path.name in runs
        return other is not self and is_named


@dataclass
class _Contents:
    """An upload, sorted by what its files are. The lists of sentences are for the student."""

    candidates: list[tuple[File, bool, list[Cell]]] = field(default_factory=list)
    files: dict[str, File] = field(default_factory=dict)  # all but ours
    unreadable: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    ours: set[str] = field(default_factory=set)
    has_damaged_notebook: bool = False

    def add(self, file: File) -> None:
        is_notebook = not file.is_archive and _is_notebook(file)
        if not is_notebook and (folders := _OURS.intersection(file.path.parts[:-1])):
            self.ours |= folders
            return
        self.files[str(file.path)] = file
        if file.is_archive:
            return
        is_named_as_notebook = ".ipynb" in file.path.name.lower()
        if kind := _other_format(file):
            self.has_damaged_notebook |= is_named_as_notebook
            causes = self.unreadable if is_named_as_notebook else self.others
            causes.append(f"{file.path} is {kind}.")
        elif is_notebook or _is_script(file):
            try:
                content, name = file.content, file.path.name
                cells = notebook_cells(content) if is_notebook else script_cells(content, name)
                self.candidates.append((file, is_notebook, cells))
            except Unreadable as error:
                self.has_damaged_notebook |= is_named_as_notebook
                self.unreadable.append(f"{file.path} {error}.")
        else:
            self.others.append(f"{file.path} is neither a notebook nor a Python script.")


def choose_work(place: Path, grading: Grading) -> tuple[Work, dict[str, bytes], list[Note]]:
    """Return the work to grade, the upload's files by path, and notes on the choice."""
    upload, contents = Upload(place), _Contents()
    for file in upload:
        contents.add(file)
    contents.unreadable += upload.problems
    works = [_work(*candidate, contents.files, grading) for candidate in contents.candidates]
    works = [work for work in works if not any(other.uses(work) for other in works)] or works
    worked = [work for work in works if work.is_worked]
    choices = [work for work in worked if 2 * work.functions > len(grading.answers)]
    # With a file that cannot be read, the real work may be in it, and a lesser one gives no score.
    if not choices and not (contents.has_damaged_notebook or upload.has_closed_archive):
        unworked = [work for work in works if work.functions or _may_make_answers(work, grading)]
        choices = worked or sorted(unworked, key=lambda work: -work.functions)[:1]
    if not choices:
        raise _nothing_to_grade(works, contents, grading)
    chosen = _one_of(choices, grading.unit)

    notes = [Note(NoteKind.FILE_LEFT_OUT, (name,)) for name in chosen.left_out[:5]]
    notes += [Note(NoteKind.UNREADABLE_FILE, (cause,)) for cause in contents.unreadable[:5]]
    if rest := [w.path for w in works if w is not chosen and (w.is_notebook or w.is_worked)]:
        notes.insert(0, Note(NoteKind.NOT_GRADED, tuple(map(str, rest[:10]))))
    if folders := tuple(f"{name}/" for name in sorted(contents.ours)):
        notes.insert(0, Note(NoteKind.OURS_IGNORED, folders))
    return chosen, {name: file.content for name, file in contents.files.items()}, notes


def _one_of(works: list[Work], unit: str) -> Work:
    def depth(work: Work) -> tuple[int, int]:
        return work.file.archives, len(work.path.parts)

    # Of two with the unit's name, the inner one is an earlier export or a backup.
    named = [work for work in works if work.path.name.lower() == f"{unit}.ipynb"]
    works = [work for work in named if depth(work) == min(map(depth, named))] or works
    if len(works) > 1 and len({work.answers_code for work in works}) > 1:
        names = " and ".join(str(work.path) for work in works[:10])
        raise Refused(
            f"The upload holds different worked copies: {names}. Upload only the one that "
            f"you want graded, or give it alone the name {unit}.ipynb.",
            RefusalKind.SEVERAL_COPIES,
        )
    return max(works, key=lambda work: (work.is_notebook, sum(len(c.source) for c in work.cells)))


def _may_make_answers(work: Work, grading: Grading) -> bool:
    """Return True if the code could make an answer out of text, which only a run can tell."""
    if work.stated_unit not in (None, grading.unit):
        return False
    texts = [work.code.encode(), *work.files.contents.values()]
    is_named = any(name.encode() in text for name in grading.answers for text in texts)
    return is_named and any(statement.runs_text for statement in work.program.own)


def _nothing_to_grade(works: list[Work], contents: _Contents, grading: Grading) -> Refused:
    def why_not(work: Work) -> str:
        if not any(cell.source.strip() for cell in work.cells):
            return f"{work.path} is empty."
        if work.stated_unit not in (None, unit):
            return (
                f"{work.path} is the notebook of {work.stated_unit}, and this assignment is {unit}."
            )
        first = [*grading.answers, *grading.values][0]
        return f"{work.path} defines none of {unit}'s functions, such as {first}."

    unit = grading.unit
    causes = contents.unreadable or [why_not(work) for work in works if work.is_notebook]
    causes = causes or contents.others or [why_not(work) for work in works]
    if contents.unreadable:
        kind = RefusalKind.UNREADABLE
    elif any(work.stated_unit not in (None, unit) for work in works):
        kind = RefusalKind.OTHER_UNIT
    else:
        kind = RefusalKind.NO_NOTEBOOK
    told = "\n".join(causes[:5] or ["The upload is empty: it holds no notebook."])
    advice = f"Save {unit}.ipynb, and upload it, or the zip that its last cell writes."
    return Refused(f"{told}\n{advice}", kind)


def _work(
    file: File, is_notebook: bool, cells: list[Cell], files: dict[str, File], grading: Grading
) -> Work:
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    beside = _beside(file.path, code, files, grading.folder / "files" / "data")
    names, left_out = choose_files({name: len(files[name].content) for name in beside}, code)
    own = OwnFiles({name: files[name].content for name in names}, str(file.path.parent))
    program = Program(cells, grading, grading.handout, own.contents)
    return Work(file, is_notebook, cells, program, own, left_out)


def _beside(path: PurePosixPath, code: str, files: dict[str, File], data: Path) -> list[str]:
    """Return the files that `code` could use. An archive that it names is given unopened."""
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


def _without_layout(statement: str) -> str:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.dump(ast.parse(statement))
    return statement


def _is_notebook(file: File) -> bool:
    """Return True for a notebook, by its content too, since a browser may give it any ending."""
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
