"""A corrected zip comes into a worked folder, and no work is lost."""

import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.desk.saved import SavedNotebook
from shared.desk.update.changes import CellUpdate, CellUpdateKind
from shared.desk.update.merge import merge
from shared.notebook.handout import Handout
from tests.support.course import unzip
from tests.support.desk import (
    PNG_TEXT,
    RELEASED_ZIP,
    STUB,
    add_below,
    answer_all,
    delete,
    other_texts,
    read,
    released_notebook,
    replace_in,
    small_unit,
    strip_ids,
    texts,
)
from tests.support.notebooks import Notebook

CORRECTIONS = {
    "docstring": {"The widest gap.": "The widest gap, never below 0."},
    "argument": {"gap(rates):": "gap(shares):"},
    "demo": {"plot_rates(": "plot_gap("},
    "prompt": {"Who pays?": "The price", "Name them": "List the people"},
    "prose": {
        "Part 2. Mending\n\nNow we try to close what we measured.": "Repairs\n\nThree follow."
    },
}


def worked():
    notebook = answer_all(small_unit()[1])
    replace_in(notebook, "raise NotImplementedError", "return spread(rates)")
    replace_in(notebook, '"size", ""', '"size", "a tenth"')
    replace_in(notebook, "seed = 0", "seed = 7")
    add_below(notebook, "_set_up", "def spread(rates): return max(rates) - min(rates)", "code")
    add_below(
        notebook, "Answer 2.", "![](attachment:a)", attachments={"a": {"image/png": PNG_TEXT}}
    )
    return add_below(notebook, "Part 2.", "A note to myself.")


def updated(notebook, folder, rewording, without=()):
    old, new = small_unit()[0], small_unit(rewording, without)[0]
    both = Handout("small", new.versions + old.versions)
    merged, notes = merge(SavedNotebook(notebook.save(folder / "small.ipynb"), both))
    nbformat.validate(nbformat.reads(json.dumps(merged), 4))
    return Notebook(json.dumps(merged)), notes, new


def sources(notebook):
    return [cell["source"] for cell in notebook.cells]


@settings(max_examples=40)
@given(st.sets(st.sampled_from(list(CORRECTIONS)), min_size=1), st.booleans())
def test_all_work_and_all_corrections_arrive(tmp_path_factory, corrections, stripped):
    rewording = {old: new for name in sorted(corrections) for old, new in CORRECTIONS[name].items()}
    before = strip_ids(worked()) if stripped else worked()
    notebook, _, handout = updated(before, tmp_path_factory.mktemp("work"), rewording)
    text = "\n".join(sources(notebook))
    for kept in [
        "return spread(",
        "a tenth",
        "seed = 7",
        "def spread",
        "A note",
        *rewording.values(),
    ]:
        assert kept in text
    assert not handout.is_outdated(sources(notebook))
    answers = (writing := read(notebook, handout)).answers
    assert [a.text.partition("\n\n![]")[0] for a in answers.values()] == [
        f"Answer {n}." for n in "123"
    ]
    assert len(answers["who"].parts[1].pictures) == 1
    assert other_texts(writing) == ["A note to myself."]


def test_an_untouched_notebook_becomes_the_new_stub(tmp_path):
    rewording = {old: new for pairs in CORRECTIONS.values() for old, new in pairs.items()}
    notebook, notes, _ = updated(small_unit()[1], tmp_path, rewording)
    assert (notebook.cells, notes) == (small_unit(rewording)[1].cells, [])


def test_a_new_docstring_goes_above_the_students_code(tmp_path):
    notebook, notes, _ = updated(worked(), tmp_path, CORRECTIONS["docstring"])
    assert notebook.answer("gap")["source"].endswith('below 0."""\n    return spread(rates)')
    assert len(notebook.cells) == len(worked().cells)
    assert notes == [CellUpdate(CellUpdateKind.NEW_DOCSTRING, "gap")]


def test_new_arguments_leave_the_students_function_as_it_is_and_last(tmp_path):
    notebook, notes, _ = updated(worked(), tmp_path, CORRECTIONS["argument"])
    corrected, own = (source for source in sources(notebook) if "def gap(" in source)
    assert "gap(shares)" in corrected and own == worked().answer("gap")["source"]
    assert notes == [CellUpdate(CellUpdateKind.NEW_STUB, "gap")]


def test_a_deleted_stub_does_not_come_back_over_the_answer(tmp_path):
    notebook = add_below(delete(small_unit()[1], STUB), "_set_up", "from mine import gap", "code")
    assert "def gap(" not in "".join(sources(updated(notebook, tmp_path, CORRECTIONS["demo"])[0]))


def test_the_answer_to_a_dropped_question_stays_and_joins_no_other(tmp_path):
    notebook, notes, handout = updated(worked(), tmp_path, None, without=["who"])
    assert notebook.cell("Answer 2.") and notes == [CellUpdate(CellUpdateKind.REMOVED, "who")]
    assert texts(read(notebook, handout))["why"] == "Answer 1."


def test_a_copied_answer_cell_stays_in_its_answer(tmp_path):
    notebook = add_below(worked(), "Answer 3.", "**Your answer:** <!-- answer: why --> More.")
    merged, _, handout = updated(notebook, tmp_path, CORRECTIONS["demo"])
    assert texts(read(merged, handout)) == texts(read(notebook))


@pytest.mark.parametrize(
    ("rewording", "subjects"),
    [
        ({"Name them": "List the people"}, ["Written 2. Who pays? (3 points)"]),
        ({"\n\nName them, and the cost.": ""}, ["Written 2. Who pays? (3 points)"]),
        ({"between two groups": "among all groups"}, ["`gap`"]),
        ({"(3 points)": "(4 points)", "Pick one": "Pick any"}, []),
    ],
)
def test_only_an_answered_question_that_is_reworded_is_to_be_read_again(
    tmp_path, rewording, subjects
):
    notebook = replace_in(worked(), "Answer 3.", "_Type it here._")
    _, notes, _ = updated(notebook, tmp_path, rewording)
    assert notes == [CellUpdate(CellUpdateKind.REWORDED, subject) for subject in subjects]


def start(script, *arguments, cwd):
    """NumPy cannot be imported, as on a computer where nothing is installed yet."""
    command = [sys.executable, script, "update", *arguments]
    (blocked := cwd.parent / "blocked").mkdir(exist_ok=True)
    (blocked / "numpy.py").write_text("raise ImportError")
    done = subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, env={"PYTHONPATH": str(blocked)}
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, done.stdout + done.stderr


def files_of(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_folder_of_the_release_is_updated_and_keeps_its_points(built, graders, tmp_path):
    folder = unzip(RELEASED_ZIP, tmp_path / "my lab")
    new_kit = unzip(built.zip("lab4", "student"), tmp_path / "new")
    cell = (notebook := answer_all(released_notebook())).answer("reweigh")
    cell["source"] = cell["source"].replace(
        "raise NotImplementedError",
        "share = partial(np.mean, axis=1)\n"
        "    a, y = group[:, None] == group, label[:, None] == label\n"
        "    return share(a) * share(y) / share(a & y)",
    )
    notebook.save(folder / "lab4.ipynb")
    (folder / "mine.py").write_text("x = 1")
    before = files_of(folder)

    assert start(new_kit / "start.py", cwd=folder)[0] == 0
    assert (folder / "backup-1/lab4-before-update.ipynb").read_bytes() == bytes(notebook)
    assert set(before.values()) <= set(files_of(folder).values())
    assert not (folder / "shared/reading/written.py").exists()
    graded = graders("lab4")(folder / "lab4.ipynb")
    assert set(graded.scored) - graded.lost == {"reweigh"}
    writing = read((folder / "lab4.ipynb").read_bytes(), Handout.load(folder))
    assert set(texts(writing).values()) - {""} == {f"Answer {n}." for n in range(1, 8)}
    assert writing.other_text == ()

    after = files_of(folder)
    assert start("start.py", built.zip("lab4", "student"), cwd=folder) == (
        0,
        "This folder is up to date.\n",
    )
    assert files_of(folder) == after


def test_the_zip_from_before_a_correction_does_not_undo_it(built, tmp_path):
    first = built.zip("mini", "student")
    folder, corrected = unzip(first, tmp_path / "work"), unzip(first, tmp_path / "corrected")
    manifest = corrected / "tests/cases/unit.json"
    manifest.write_text(manifest.read_text().replace("Run the next cell.", "Run it by Friday."))
    manifest.write_text(manifest.read_text().replace('"edition": "', '"edition": "2'))
    assert start("start.py", corrected, cwd=folder)[0] == 0
    before = files_of(folder)
    assert b"Run it by Friday." in before[Path("mini.ipynb")]
    code, said = start("start.py", first, cwd=folder)
    assert code == 1 and "older" in said
    assert files_of(folder) == before


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("lab4", "That zip is lab4's"),
        ("cut", "cannot be unzipped"),
        ("old", "not a student zip"),
        ("earlier format", "older"),
    ],
)
def test_the_wrong_zip_changes_nothing(built, tmp_path, given, cause):
    folder = unzip(built.zip("mini", "student"), tmp_path / "work")
    (tmp_path / "cut.zip").write_bytes(built.zip("mini", "student").read_bytes()[:5000])
    zips = {"cut": tmp_path / "cut.zip", "old": RELEASED_ZIP}
    if change := {"lab4": {"unit": "lab4"}, "earlier format": {"format": 1}}.get(given):
        zips[given] = unzip(built.zip("mini", "student"), tmp_path / "other")
        manifest = zips[given] / "tests/cases/unit.json"
        manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | change))
    before = files_of(folder)
    code, said = start("start.py", zips[given], cwd=folder)
    assert code == 1 and cause in said
    assert files_of(folder) == before
