"""Write unit.json, which holds what the notebook's checks and the grader know of a unit."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from nbformat import NotebookNode

from autograder.build import libraries
from autograder.build.notebook import headed, imports_of, version_of
from autograder.units.unit import Unit
from shared.feedback.suite import FORMAT


def manifest(unit: Unit, stub: NotebookNode, answers: list[str]) -> dict[str, Any]:
    """Return the contents of unit.json. `answers` names every function that the stub asks for."""
    imports = []
    for cell in stub.cells:
        with suppress(SyntaxError):
            imports += imports_of(cell.source) if cell.cell_type == "code" else []
    written = [replace(i, prompt=headed(unit, i, i.prompt)) for i in unit.written_items]
    version = version_of(unit)
    return {
        "format": FORMAT,
        "unit": unit.name,
        "title": unit.title,
        "libraries": libraries.grader_libraries(unit),
        "answers": answers,
        **({"values": list(unit.kept_values)} if unit.kept_values else {}),
        "questions": [asdict(item) for item in unit.code_items],
        "written": [asdict(item) for item in written],
        "imports": dict(imports),
        "limits": {
            name: unit.course.settings.limits_of(unit.name, name)
            for name in [*answers, *unit.kept_values]
        },
        **libraries.describe_image(unit),
        "hand_in": unit.course.settings.hand_in,
        **version.to_json(),
    }
