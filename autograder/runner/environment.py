"""Tell when a lost point may be the fault of this machine, where it differs from the image."""

import re
import sys
from collections.abc import Iterable, Iterator

from autograder.runner.grading import Grading
from autograder.runner.notes import Note, NoteKind
from shared.execution.packages import distribution_of, versions

_LACKS_A_NAME = re.compile(r"(?:module|named|' from) '(\w+)[\w.]*'")
# All that the syntax has gained since Python 3.11 is in f-strings and in type parameters.
_MAY_BE_NEWER_SYNTAX = re.compile(
    r"""^\s*(?:.*\b(?:r?f|fr)["'].*|type \w.*|(?:def|class) \w+\[.*)\n[\s^]*SyntaxError""",
    re.MULTILINE | re.IGNORECASE,
)
_NEWER_METHODS = ("'int' object has no attribute 'is_integer'",)


def environment_notes(grading: Grading, errors: Iterable[str]) -> Iterator[Note]:
    """Yield the reasons to hold the total of an upload that lost points with these `errors`."""
    manifest = grading.read("unit.json")
    promised = tuple(map(int, manifest.get("python", "3.13").split(".")))
    if sys.version_info[:2] < promised and any(map(_may_need_a_newer_python, errors)):
        ours, theirs = (".".join(map(str, each)) for each in (sys.version_info[:2], promised))
        yield Note(NoteKind.OLDER_PYTHON, (ours, theirs))
    libraries = set(map(distribution_of, grading.libraries))
    pins = {
        n: v for n, v in manifest.get("packages", {}).items() if distribution_of(n) in libraries
    }
    installed = versions(pins)
    others = [name for name in pins if installed.get(name) != pins[name]]
    if others:
        told = (f"{name} {installed.get(name, 'missing')} for {pins[name]}" for name in others)
        yield Note(NoteKind.OTHER_PACKAGES, tuple(told))


def _may_need_a_newer_python(error: str) -> bool:
    """Return True if Python's error is about newer syntax, or a name that its library lacks."""
    modules = set(_LACKS_A_NAME.findall(error.rpartition("Error: ")[2]))
    return bool(
        _MAY_BE_NEWER_SYNTAX.search(error)
        or modules & sys.stdlib_module_names
        or any(text in error for text in _NEWER_METHODS)
    )
