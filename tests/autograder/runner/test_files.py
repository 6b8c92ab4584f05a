"""However the work is packed, named or saved, it gets its score; anything else, a reason."""

import io
import json
import os
import tarfile

import jupytext
import nbformat
import pytest
from nbconvert import PythonExporter

from autograder.runner import upload
from autograder.runner.notes import Note, NoteKind, RefusalKind
from tests.support.course import UNITS
from tests.support.notebooks import Notebook, zipped

BOM = b"\xef\xbb\xbf"


@pytest.fixture
def grade(graders):
    return graders("lab5")


@pytest.fixture
def work(built):
    return built.solution("lab5")


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def as_nbformat(work):
    return nbformat.reads(bytes(work), 4)


def without_metadata(work):
    cells = [{"cell_type": c["cell_type"], "source": c["source"]} for c in work.cells]
    return json.dumps({"cells": cells})


def with_other_kernel_and_copied_ids(work):
    work.data["metadata"] = {"kernelspec": {"name": "conda-env-ml-py"}}
    for cell in work.cells:
        cell["id"] = "same"
        cell["source"] = cell["source"].replace("\n", "\r\n").splitlines(keepends=True)
    return bytes(work)


def as_colab_script(work):
    parts = [
        f'"""{c["source"]}"""' if c["cell_type"] == "markdown" else c["source"] for c in work.cells
    ]
    return "# -*- coding: utf-8 -*-\n!pip install fairlearn\n\n" + "\n\n".join(parts)


PACKINGS = {
    "renamed": lambda w: {"lab5 (1).ipynb": w},
    "a browser's endings": lambda w: {"lab5.ipynb.txt": w},
    "json": lambda w: {"lab5.json": w},
    "no ending": lambda w: {"download": w},
    "a name in another script": lambda w: {"\u4f5c\u4e1a 5.IPYNB": w},
    "otter's export": lambda w: {
        "lab5_2026.zip": zipped({"lab5.ipynb": w, ".OTTER_LOG": "x", "__zip_filename__": "x"})
    },
    "a Mac's zipped folder": lambda w: {
        "Archive.zip": zipped(
            {
                "lab5/lab5.ipynb": w,
                "__MACOSX/lab5/._lab5.ipynb": b"\0\5\26\7",
                "lab5/.ipynb_checkpoints/lab5-checkpoint.ipynb": "{",
                "lab5/.venv/lib/demo.ipynb": "{",
            }
        )
    },
    "backslashes": lambda w: {"a.zip": zipped({"lab5\\lab5.ipynb": w})},
    "a zip in a zip": lambda w: {"a.zip": zipped({"b.zip": zipped({"lab5.ipynb": w})})},
    "a zip named as a notebook": lambda w: {"lab5.ipynb": zipped({"lab5.ipynb": w})},
    "tar": lambda w: {"lab5.tar.gz": tarred({"./lab5/lab5.ipynb": bytes(w)})},
    "in a folder called shared": lambda w: {"shared/lab5.ipynb": w},
    "beside a PDF": lambda w: {"lab5.ipynb": w, "lab5.pdf": "%PDF-1.7"},
    "byte-order mark and CRLF": lambda w: {"lab5.ipynb": BOM + bytes(w).replace(b"\n", b"\r\n")},
    "UTF-16": lambda w: {"lab5.ipynb": bytes(w).decode().encode("utf-16")},
    "no metadata": lambda w: {"lab5.ipynb": without_metadata(w)},
    "another kernel": lambda w: {"lab5.ipynb": with_other_kernel_and_copied_ids(w)},
    "nbconvert's script": lambda w: {
        "lab5.py": PythonExporter().from_notebook_node(as_nbformat(w))[0]
    },
    "a percent script": lambda w: {"lab5.py": jupytext.writes(as_nbformat(w), "py:percent")},
    "Colab's script": lambda w: {"lab5.py.txt": BOM + as_colab_script(w).encode()},
    "a notebook and its script": lambda w: {
        "mine.ipynb": w,
        "mine.py": PythonExporter().from_notebook_node(as_nbformat(w))[0],
    },
    "two equal copies": lambda w: {"a.ipynb": w, "b.ipynb": w},
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_any_packing_gets_full_marks(grade, work, packing):
    assert grade(PACKINGS[packing](work)).is_full


@pytest.mark.parametrize("unit", UNITS)
def test_the_solution_gets_full_marks_and_the_stub_nothing(built, graders, unit):
    assert graders(unit)(built.solution(unit)).is_full
    stub = graders(unit)(built.zip(unit, "student"))
    assert (stub.status, stub.score) == ("graded", 0)
    assert stub.result.untouched


def test_the_real_notebook_wins_over_the_stub_and_scratch_work(grade, built, work):
    scratch = Notebook(b'{"cells": []}').add("def swap_gender(tokens, pairs):\n    return 1")
    graded = grade({"lab5.ipynb": built.stub("lab5"), "Untitled.ipynb": scratch, "v2.ipynb": work})
    assert graded.is_full
    assert "Graded: v2.ipynb" in graded.output


def test_of_two_worked_copies_the_one_with_the_units_name_counts(grade, built, work):
    old = built.solution("lab5").start_with("swap_gender", "return []")
    assert grade({"old.ipynb": old, "lab5.ipynb": work}).is_full
    assert grade({"lab5.ipynb": work, "lab5-upload.zip": zipped({"lab5.ipynb": old})}).is_full
    assert grade({"new.ipynb": work, "lab5.ipynb": old}).lost == {"swap_gender"}
    neither = grade({"old.ipynb": old, "new.ipynb": work})
    assert neither.status == "refused"
    assert "new.ipynb and old.ipynb" in neither.output


def test_an_edited_shared_or_tests_folder_is_ignored(grade, work):
    broken = "raise SystemExit"
    graded = grade({"lab5.ipynb": work, "shared/__init__.py": broken, "tests/a.py": broken})
    assert graded.is_full
    assert graded.result.notes == (Note(NoteKind.OURS_IGNORED, ("shared/", "tests/")),)


def test_eighty_megabytes_of_pictures(grade, work):
    picture = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "A" * 10**6}}
    work.answer("swap_gender")["outputs"] = [picture] * 80
    assert grade(work).is_full


def nested(content, depth):
    for _ in range(depth):
        content = zipped({"inner.zip": content})
    return content


REFUSALS = {
    "holds no notebook": lambda w: {},
    "is empty": lambda w: {"lab5.ipynb": ""},
    "cut short": lambda w: {"lab5.ipynb": bytes(w)[:9000]},
    "is a PDF": lambda w: {"lab5.ipynb": "%PDF-1.7\n"},
    "is a web page": lambda w: {"lab5.html": "<!DOCTYPE html><html>"},
    "neither a notebook": lambda w: {"photo.jpg": b"\xff\xd8\xff"},
    "no list of cells": lambda w: {"lab5.ipynb": "[1]"},
    "damaged or cut-short archive": lambda w: {"a.zip": zipped({"lab5.ipynb": w})[:500]},
    "outside its folder: ../x.py": lambda w: {"a.zip": zipped({"lab5.ipynb": w, "../x.py": ""})},
    "outside its folder: /etc/x": lambda w: {"a.zip": zipped({"/etc/x": ""})},
    "zips inside one another": lambda w: {"a.zip": nested(zipped({"lab5.ipynb": w}), 5)},
    "folders inside one another": lambda w: {"a/" * 30 + "lab5.ipynb": w},
    "2,000 files": lambda w: {"a.zip": zipped({f"{n}.txt": "" for n in range(2001)})},
    "size limit": lambda w: {"a.zip": zipped({"x.ipynb": bytes(upload.MAX_FILE_MB * 10**6 + 1)})},
    "not valid JSON": lambda w: {"lab5.ipynb": '{"cells": ' + "[" * 100_000},
    "the limit is 5,000": lambda w: {"lab5.ipynb": json.dumps({"cells": [{}] * 5001})},
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause_and_what_to_do(grade, work, cause):
    graded = grade(REFUSALS[cause](work))
    assert (graded.status, graded.score) == ("refused", 0)
    assert cause in graded.output
    assert "upload" in graded.output.split("\n", 1)[1].lower()


def test_another_units_notebook_is_named(grade, built):
    graded = grade({"lab5.ipynb": built.solution("lab4")})
    assert graded.status == "refused"
    assert graded.result.refusal.kind is RefusalKind.OTHER_UNIT
    assert "the notebook of lab4" in graded.output


def test_a_damaged_notebook_beside_the_stub_is_no_zero(grade, built, work):
    graded = grade({"lab5.ipynb": built.stub("lab5"), "mine.ipynb": bytes(work)[:9000]})
    assert graded.status == "refused"
    assert "mine.ipynb is cut short" in graded.output


def test_links_and_pipes_are_not_read(grade, built, tmp_path):
    (tmp_path / "lab5.ipynb").symlink_to(built.folder / "dist/lab5/lab5-solution.ipynb")
    os.mkfifo(tmp_path / "pipe.ipynb")
    graded = grade(tmp_path)
    assert graded.status == "refused"
    assert "is a link" in graded.output
