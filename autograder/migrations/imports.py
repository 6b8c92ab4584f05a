"""Find imports in a course's own units that only an earlier release offered."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.build.imports import imported
from autograder.course import BUNDLED, Course
from autograder.errors import FairlabError

REPLACEMENTS = {
    "autograder.questions.model": "autograder.questions",
    "shared.data.toy_screening": "solutions.lab5.demos.screening",
    "shared.embeddings.instruments.lean": "shared.embeddings.instruments.gender_projection",
    "shared.embeddings.specimens": "solutions.lab5.demos.specimens",
    "shared.mitigation.adversarial_audit": "solutions.hw3.demos.audit",
    "shared.mitigation.comparison": "solutions.lab4.demos.comparison",
    "shared.mitigation.study": "solutions.lab4.demos.study",
    "shared.plots.adversarial": "solutions.hw3.demos.game_plots",
    "shared.plots.associations": "solutions.lab5.demos.plots",
    "shared.plots.method_table": "solutions.lab4.demos.method_table",
    "shared.plots.roc": "solutions.lab4.demos.roc",
    "shared.plots.word_geometry": "solutions.hw3.demos.word_plots",
}


@dataclass(frozen=True)
class OldImport:
    path: Path
    line: int
    name: str  # a key of REPLACEMENTS


class OldImports(FairlabError):
    """A course's units import names that are gone."""

    def __init__(self, found: list[OldImport]) -> None:
        self.found = found
        lines = [
            f"  {old.path}, line {old.line}: {old.name} is now {REPLACEMENTS[old.name]}"
            for old in found
        ]
        super().__init__("\n".join(["These names have moved. Change each import:", *lines]))


def require_current_imports(course: Course, units: list[str]) -> None:
    """Raise `OldImports`, with every place, if the course's own copies of `units` have any."""
    paths = [
        path
        for unit in units
        if (root := course.root_of(unit)) != BUNDLED
        for folder in ("solutions", "autograder/questions")
        for path in sorted((root / folder / unit).rglob("*.py"))
    ]
    if found := [old for path in paths for old in _old_imports(path)]:
        raise OldImports(found)


def _old_imports(path: Path) -> Iterator[OldImport]:
    source = path.read_bytes()
    signs = [*REPLACEMENTS, *(f"{old.rpartition('.')[0]} import" for old in REPLACEMENTS)]
    if not any(sign.encode() in source for sign in signs):  # parsing every file would be slow
        return
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # the build reports it
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for old in REPLACEMENTS:
                if any(f"{name}.".startswith(f"{old}.") for name in imported(node)):
                    yield OldImport(path, node.lineno, old)
