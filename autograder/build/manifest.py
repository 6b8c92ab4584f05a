"""unit.json: what the notebook's checks and the grader know of a unit."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from autograder.build import libraries
from autograder.build.notebook import edition_of, headed, imports_of
from autograder.units.unit import Unit
from shared.feedback.suite import FORMAT
from shared.notebook.handout.marks import Role
from shared.notebook.provided import digests

# Notebooks that carry no marks, in outline, so that their answers are found after any rewording.
EARLIER = Path(__file__).with_name("earlier")


def manifest(unit: Unit, stub: NotebookNode, answers: list[str]) -> dict[str, Any]:
    imports = []
    for cell in stub.cells:
        with suppress(SyntaxError):
            imports += imports_of(cell.source) if cell.cell_type == "code" else []
    written = [replace(i, prompt=headed(unit, i, i.prompt)) for i in unit.written_items]
    edition = edition_of(unit)
    provided = [
        c.source
        for c, own in zip(stub.cells, edition.cells, strict=True)
        if c.cell_type == "code" and own.role is not Role.ANSWER
    ]
    earlier = EARLIER / f"{unit.name}.json"
    return {
        "format": FORMAT,
        "unit": unit.name,
        "title": unit.title,
        "libraries": libraries.grader_libraries(unit),
        "answers": answers,
        "questions": [asdict(item) for item in unit.code_items],
        "written": [asdict(item) for item in written],
        "imports": dict(imports),
        "provided": digests(provided),
        "limits": {name: unit.course.settings.limits_of(unit.name, name) for name in answers},
        **libraries.describe_image(unit),
        "edition": edition.stamp,
        "cells": [asdict(cell) for cell in edition.cells],
        "earlier": [json.loads(earlier.read_bytes())] if earlier.is_file() else [],
    }
