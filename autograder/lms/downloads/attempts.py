"""Which of a student's attempts is graded, and which files of the others go with it.

A zip counts as the files in it. They are searched as text, and never parsed.
"""

import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePath, PurePosixPath

from autograder.lms.entries import EARLIER_WORK
from autograder.lms.times import time_text
from autograder.runner.upload import Refused, Upload

Files = dict[PurePath, Path]  # where each lies, by the name that the student gave it
Time = datetime | None
_OURS = {"shared", "tests"}  # the grader uses its own
_IMPORT = re.compile(r"\bfrom +([\w.]{1,200}) +import\b|\bimport(?:_module|__)?[ (](.{1,200})")


@dataclass(frozen=True)
class Choice:
    main: Time  # the attempt with the notebook
    submitted: Time  # that of the latest file which counts
    merged: dict[str, bytes] = field(default_factory=dict)  # if other attempts add to its files
    concerns: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Part:
    time: Time
    path: PurePosixPath  # from its attempt's notebook
    content: bytes


class _Opened:
    """The files of one attempt. Of their paths, a zip is a folder."""

    def __init__(self, files: Files, unit: str) -> None:
        self.files: dict[PurePosixPath, bytes] = {}
        self.is_whole = True  # if not, the grader will say why
        self._archives: set[PurePosixPath] = set()
        for name, path in files.items():
            if path.is_file() and not path.is_symlink():
                self._add(PurePosixPath(name), Upload(path))
        self.works = {p: _text(c) for p, c in self.files.items() if _is_work(p, c, unit)}
        self.text = "\n".join(self.works.values())
        self.functions = set(re.findall(r"\bdef (\w{1,100})\(", self.text))
        self.home = min((p.parent for p in self.works), default=PurePosixPath())
        self.names_unit = any(
            has_name_of(unit, path) or unit in _units(text) for path, text in self.works.items()
        )

    def from_home(self, path: PurePosixPath) -> PurePosixPath:
        folders = (self.home, *self._archives)
        return path.relative_to(next(f for f in path.parents if f in folders or not f.name))

    def _add(self, name: PurePosixPath, upload: Upload) -> None:
        try:
            for file in upload:
                path = name.joinpath(*file.path.parts[1:])
                if file.is_archive:
                    self._archives.add(path)
                elif path.suffix == ".ipynb" or _OURS.isdisjoint(path.parts[:-1]):
                    self.files[path] = file.content
        except Refused:
            self.is_whole = False
        self.is_whole &= not upload.problems


def choose_attempt(attempts: dict[Time, Files], unit: str) -> Choice:
    """`attempts` are in order of time. A forgotten helper, sent by itself, loses no notebook."""
    times = list(attempts)
    if len(times) == 1:
        return Choice(times[0], times[0])
    main, work, has_earlier = _latest_work(attempts, unit)
    if work is None:
        return Choice(main, main)
    later = times[times.index(main) + 1 :]
    parts = _parts_from_others(attempts, unit, main, work) if work.is_whole else {}
    used = [t for t in times if t == main or any(part.time == t for part in parts.values())]
    concerns = [f"Its files come from {len(used)} attempts."] * (len(used) > 1)
    if used[-1] != main:
        names = ", ".join(str(part.path) for part in parts.values() if part.time == used[-1])
        concerns.append(
            f"Its time is that of {names}, which it uses. The notebook is from {time_text(main)}."
        )
    if unused := [str(name) for time in later if time not in used for name in attempts[time]]:
        concerns.append(
            "A later attempt has no notebook of this unit and no new module for it, so an earlier "
            f"one was graded. Left out: {', '.join(unused[:10])}."
        )
    merged = {str(path): content for path, content in work.files.items()} if parts else {}
    for key, part in parts.items():
        for path in [p for p in work.files if _key(p) == key] or [work.home / part.path]:
            merged[str(path)] = part.content
    return Choice(main, used[-1], merged, concerns + [EARLIER_WORK] * has_earlier)


def _latest_work(attempts: dict[Time, Files], unit: str) -> tuple[Time, _Opened | None, bool]:
    """Also whether an attempt before it has a notebook."""
    main, work, has_earlier = list(attempts)[-1], None, False
    for time, files in attempts.items():
        new = _Opened(files, unit)
        # A notebook with no sign of the unit, and none of the last one's functions, is scratch.
        is_scratch = (
            work is not None
            and bool(work.names_unit and work.functions)
            and not (new.names_unit or new.functions & work.functions)
        )
        if (new.works and not is_scratch) or not new.is_whole:
            main, work, has_earlier = time, new, has_earlier or bool(work and work.works)
    return main, work, has_earlier


def _parts_from_others(
    attempts: dict[Time, Files], unit: str, main: Time, work: _Opened
) -> dict[str, _Part]:
    """The latest of each module that the work uses, and earlier files that it names and lacks."""
    latest: dict[str, _Part] = {}
    is_later = False
    for time, files in attempts.items():
        opened = work if time == main else _Opened(files, unit)
        for path, content in opened.files.items():
            is_data = path.suffix not in (".py", ".ipynb") and path.name in work.text
            if path in opened.works or not (path.suffix == ".py" or (is_data and not is_later)):
                continue
            old = latest.get(_key(path))
            if time == main or old is None or old.content != content:  # a copy makes nothing late
                latest[_key(path)] = _Part(time, opened.from_home(path), content)
        is_later |= time == main
    used: dict[str, _Part] = {}
    text = work.text
    while text:
        imported = set(re.findall(r"\w+", " ".join(map(" ".join, _IMPORT.findall(text)))))
        found = {
            key: part
            for key, part in latest.items()
            if key not in used
            and (part.path.name in text or imported & set(part.path.with_suffix("").parts))
        }
        used |= found
        text = "\n".join(_text(p.content) for p in found.values() if p.path.suffix == ".py")
    return {key: part for key, part in used.items() if part.time != main}


def _key(path: PurePosixPath) -> str:
    """The grader finds a module by its name, wherever it lies."""
    return "/".join(path.parts[-2:]) if path.name == "__init__.py" else path.name


def _is_work(path: PurePosixPath, content: bytes, unit: str) -> bool:
    """A notebook that is not another unit's, or the unit's script."""
    endings = [ending.lower() for ending in path.suffixes]
    is_notebook = ".ipynb" in endings or re.match(rb'\W*\{\s*"cells"', content[:100])
    if not (is_notebook or ".py" in endings) or endings[-1:] in ([".pdf"], [".html"]):
        return False
    if units := _units(_text(content)):
        return unit in units
    return bool(is_notebook) or has_name_of(unit, path)


def has_name_of(unit: str, path: PurePath) -> bool:
    return bool(re.match(rf"{re.escape(unit)}\b", path.name, re.IGNORECASE))


def _units(text: str) -> list[str]:
    return re.findall(r"Checker\(\\?[\"'](\w{1,40})", text)


def _text(content: bytes) -> str:
    """With the line breaks that a notebook escapes."""
    return content.decode(errors="replace").replace("\\n", "\n")
