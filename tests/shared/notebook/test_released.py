"""Notebooks that releases 2081ad8 and 936d338 handed out are read against today's units."""

import lzma

import pytest

from shared.notebook.cells import notebook_cells
from shared.notebook.handout import Handout
from shared.notebook.matching import untouched_code
from tests.support.course import ROOT, unzip
from tests.support.desk import (
    RELEASED_ZIP,
    add_below,
    answer_all,
    delete,
    merge_with_next,
    other_texts,
    read,
    released_notebook,
    replace_in,
    strip_ids,
    texts,
)
from tests.support.notebooks import Notebook

SAVED_BY = [lambda notebook: notebook, strip_ids]


def released(unit):
    if unit == "lab4":
        return answer_all(released_notebook()), Handout.load(ROOT / "assignments/lab4")
    content = lzma.decompress(RELEASED_ZIP.with_name("lab6-936d338.ipynb.xz").read_bytes())
    return answer_all(Notebook(content)), Handout.load(ROOT / "assignments/lab6")


def answered(writing):
    return {key: text for key, text in texts(writing).items() if text}


@pytest.mark.parametrize("saved_by", SAVED_BY)
@pytest.mark.parametrize(
    ("unit", "key", "count"), [("lab4", "where_the_gap_grows", 7), ("lab6", "reading_the_pairs", 8)]
)
def test_answers_are_found_and_provided_cells_are_known(unit, key, count, saved_by):
    notebook, handout = released(unit)
    add_below(notebook, "## Hand in", "A note.")
    writing = read(saved_by(notebook), handout)
    assert sorted(answered(writing).values()) == [f"Answer {n + 1}." for n in range(count)]
    assert texts(writing)[key] == "Answer 1."
    assert other_texts(writing) == ["A note."]
    cells = notebook_cells(bytes(notebook))
    for cell, untouched in zip(cells, untouched_code(cells, handout), strict=True):
        assert untouched is (cell.kind == "code" and "raise NotImplementedError" not in cell.source)


@pytest.mark.parametrize("saved_by", SAVED_BY)
@pytest.mark.parametrize(
    "edit",
    [
        lambda n: replace_in(n, "grow? (5 points)", "grow? (5 points) DONE"),
        lambda n: replace_in(n, "grow? (5 points)", "grow? (2 points)"),
        lambda n: merge_with_next(n, "Written 1."),
        lambda n: merge_with_next(n, "Answer 1."),
    ],
)
def test_edits_of_a_notebook_without_tags(edit, saved_by):
    notebook, handout = released("lab4")
    expected = answered(read(notebook, handout))
    assert answered(read(saved_by(edit(notebook)), handout)) == expected


def test_a_numbered_id_stands_in_for_a_lost_label_or_prompt():
    notebook, handout = released("lab4")
    expected = answered(read(notebook, handout))
    notebook.cell("Answer 3.")["source"] = "Answer 3."
    assert answered(read(delete(notebook, "Written 1."), handout)) == expected


def test_the_first_releases_own_zip_still_reads_its_notebook(tmp_path):
    notebook, handout = released("lab4")
    writing = read(notebook, Handout.load(unzip(RELEASED_ZIP, tmp_path)))
    assert (texts(writing), writing.other_text) == (answered(read(notebook, handout)), ())
