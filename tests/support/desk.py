"""A small handout that needs no build, and Lab 4's notebook as release 2081ad8 handed it out."""

import base64
import json
import zipfile
from pathlib import Path

from shared.notebook import tags
from shared.notebook.cells import notebook_cells
from shared.notebook.handout import Handout
from shared.notebook.tags import Role
from shared.notebook.versions import NotebookVersion, Original
from shared.notebook.writing import read_writing
from tests.support.notebooks import Notebook

RELEASED_ZIP = Path(__file__).parents[1] / "release/desk/lab4-student.zip"
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAQAAAAECAAAAACMmsGiAAAAHUlEQVR4nGM4el2kheHH+dlfGLbnu09gcDdo8AYAY2cIyq"
    "c7jecAAAAASUVORK5CYII="
)
PNG_TEXT = base64.b64encode(PNG).decode()
STUB = 'def gap(rates):\n    """The widest gap."""\n    raise NotImplementedError'
CELLS = [
    ("markdown", Role.PROVIDED, "", "# A small unit\n\nIt measures the gap between two groups."),
    ("code", Role.PROVIDED, "", 'NOTEBOOK_EDITION = "{stamp}"\n\ndef _set_up(): pass'),
    ("code", Role.ANSWER, "gap", STUB),
    ("markdown", Role.PROVIDED, "", "We draw the rates.\n\n**Predict.** How wide is the gap?"),
    ("code", Role.GUESS, "size", 'grader.guess("size", "")'),
    (
        "code",
        Role.PROVIDED,
        "",
        "seed = 0\nrates = draw_rates(seed)\nplot_rates(rates, gap(rates))",
    ),
    (
        "markdown",
        Role.PROMPT,
        "why",
        "### Written 1. Why a gap? (2 points)\n\nSay where it is from.",
    ),
    ("markdown", Role.WRITTEN, "why", tags.PLACEHOLDER),
    (
        "markdown",
        Role.PROMPT,
        "who",
        "### Written 2. Who pays? (3 points)\n\nName them, and the cost.",
    ),
    ("markdown", Role.WRITTEN, "who", tags.PLACEHOLDER),
    ("markdown", Role.PROVIDED, "", "## Part 2. Mending\n\nNow we try to close what we measured."),
    ("markdown", Role.PROMPT, "how", "### Written 3. How to mend it (1 point)\n\nPick one method."),
    ("markdown", Role.WRITTEN, "how", tags.PLACEHOLDER),
    ("markdown", Role.PROVIDED, "", "## Hand in\n\nRun the next cell, and upload what it writes."),
]


def small_unit(rewording=None, without=()):
    """Its handout and its stub, after staff have replaced some words or left questions out."""
    originals = []
    for kind, role, key, source in CELLS:
        for old, new in (rewording or {}).items():
            source = source.replace(old, new)
        tag = {Role.PROMPT: tags.tagged_prompt, Role.WRITTEN: tags.tagged_answer}.get(role)
        source = tag(key, source) if tag else source
        source = source.replace("{stamp}", stamp := tags.digest(repr([rewording, without])))
        if key not in without:
            originals.append(Original(kind, role, key, tags.digest(source), source))
    version = NotebookVersion(stamp, originals)
    cells = [
        {
            "cell_type": cell.kind,
            "id": version.ids[cell],
            "metadata": {},
            "source": cell.source,
            **({"outputs": [], "execution_count": None} if cell.kind == "code" else {}),
        }
        for cell in originals
    ]
    stub = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return Handout("small", [version]), Notebook(json.dumps(stub))


def read(notebook, handout=None, files=None):
    """What the student wrote in a notebook, which is the small unit's unless `handout` is given."""
    cells = notebook_cells(bytes(notebook))
    return read_writing(cells, handout or small_unit()[0], (files or {}).get)


def texts(writing):
    return {key: answer.text for key, answer in writing.answers.items()}


def other_texts(writing):
    return [other.part.text for other in writing.other_text]


def released_notebook():
    with zipfile.ZipFile(RELEASED_ZIP) as archive:
        return Notebook(archive.read("lab4.ipynb"))


def answer_all(notebook):
    """Type "Answer 1.", "Answer 2." and so on in place of the placeholders."""
    cells = [cell for cell in notebook.cells if tags.PLACEHOLDER in cell["source"]]
    for number, cell in enumerate(cells, 1):
        cell["source"] = cell["source"].replace(tags.PLACEHOLDER, f"Answer {number}.")
    return notebook


def strip_ids(notebook):
    for cell in notebook.cells:
        cell.pop("id", None)
        cell["metadata"] = {}
    return notebook


def replace_in(notebook, old, new):
    cell = notebook.cell(old)
    cell["source"] = cell["source"].replace(old, new)
    return notebook


def add_below(notebook, text, source, kind="markdown", **stored):
    at = notebook.number(notebook.cell(text))
    notebook.add(source, at, kind).cells[at].update(stored)
    return notebook


def delete(notebook, text):
    notebook.cells.remove(notebook.cell(text))
    return notebook


def merge_with_next(notebook, text):
    cell = notebook.cell(text)
    cell["source"] += "\n\n" + notebook.cells.pop(notebook.number(cell))["source"]
    return notebook
