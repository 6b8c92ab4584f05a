"""An answer is what stands between its tag and the next provided cell, and no word is lost."""

import json
import re
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.notebook.answers import Flag, Guess, PartKind, Writing
from shared.notebook.cells import script_cells
from shared.notebook.handout import Handout
from shared.notebook.writing import read_writing
from tests.support.course import ROOT
from tests.support.desk import (
    PNG_TEXT,
    add_below,
    answer_all,
    delete,
    merge_with_next,
    other_texts,
    read,
    replace_in,
    small_unit,
    strip_ids,
    texts,
)

ANSWERS = {"why": "Answer 1.", "who": "Answer 2.", "how": "Answer 3."}
REWORDED = {
    "Who pays?": "The price",
    "Name them, and the cost.": "Which people lose a loan?",
    "Part 2. Mending\n\nNow we try to close what we measured.": "Repairs\n\nThree methods follow.",
}


def worked():
    return answer_all(small_unit()[1])


def change(notebook, text, **fields):
    notebook.cell(text).update(fields)
    return notebook


def copy_one_id(notebook):
    for cell in notebook.cells:
        cell["id"] = notebook.cells[0]["id"]
    return notebook


def ids_in_metadata(notebook):
    for cell in notebook.cells:
        cell["metadata"] = {"id": cell.pop("id")}
    return notebook


def unchanged(notebook):
    return notebook


HARMLESS_EDITS = {
    "none": unchanged,
    "heading deleted": lambda n: replace_in(n, "### Written 2. Who pays? (3 points)\n\n", ""),
    "prompt deleted": lambda n: delete(n, "Who pays?"),
    "label deleted": lambda n: replace_in(
        n, "**Your answer:** <!-- answer: who", "<!-- answer: who"
    ),
    "placeholder kept": lambda n: replace_in(n, "Answer 2.", "_Type it here._\n\nAnswer 2."),
    "typed into the tag": lambda n: replace_in(n, "who -->\n\nAnswer 2.", "who Answer 2. -->"),
    "made raw": lambda n: change(n, "Answer 2.", cell_type="raw"),
    "made code": lambda n: change(n, "Answer 2.", cell_type="code"),
    "merged with its prompt": lambda n: merge_with_next(n, "Who pays?"),
    "merged with the prose": lambda n: merge_with_next(n, "Answer 2."),
    "merged with the next question": lambda n: merge_with_next(n, "Answer 1."),
    "prose deleted": lambda n: delete(n, "Part 2."),
    "empty cell added": lambda n: add_below(n, "Answer 2.", "", "code"),
    "Windows line ends": lambda n: replace_in(n, "(3 points)\n\n", "(3 points)\r\n\r\n"),
}


@pytest.mark.parametrize("saved_by", [unchanged, strip_ids, copy_one_id, ids_in_metadata])
@pytest.mark.parametrize("edit", HARMLESS_EDITS)
def test_an_edit_that_adds_no_words_changes_nothing(edit, saved_by):
    writing = read(saved_by(HARMLESS_EDITS[edit](worked())))
    assert writing.answers == read(worked()).answers
    assert (texts(writing), writing.other_text) == (ANSWERS, ())


@pytest.mark.parametrize("saved_by", [unchanged, ids_in_metadata])
def test_the_id_is_a_tag_too(saved_by):
    assert texts(read(saved_by(change(worked(), "Answer 2.", source="Answer 2.")))) == ANSWERS


@pytest.mark.parametrize("saved_by", [unchanged, strip_ids])
def test_added_cells_belong_to_the_answer_in_their_order(saved_by):
    notebook = worked()
    copy_of_a_demo = notebook.cell("draw_rates")["source"]
    add_below(notebook, "Answer 2.", "### My heading")
    add_below(notebook, "Answer 2.", copy_of_a_demo, "code")
    add_below(notebook, "Part 2.", "Past the provided cell.")
    writing = read(saved_by(notebook))
    assert [(part.kind, part.text) for part in writing.answers["who"].parts] == [
        (PartKind.MARKDOWN, "Answer 2."),
        (PartKind.CODE, copy_of_a_demo),
        (PartKind.MARKDOWN, "### My heading"),
    ]
    assert other_texts(writing) == ["Past the provided cell."]


@pytest.mark.parametrize("saved_by", [unchanged, strip_ids])
@pytest.mark.parametrize(
    ("edit", "below"),
    [
        (lambda n: add_below(n, "A small unit", "Written 2: the poor."), ""),
        (lambda n: add_below(n, "Who pays?", "Written 2: the poor."), "who"),
        (lambda n: add_below(n, "Hand in", "Written 2: the poor."), "how"),
        (lambda n: replace_in(n, "the cost.", "the cost.\n\nWritten 2: the poor."), "who"),
        (lambda n: replace_in(n, "measured.", "measured.\nWritten 2: the poor."), "who"),
    ],
)
def test_all_other_prose_goes_to_one_list_whatever_it_says(edit, below, saved_by):
    notebook = saved_by(edit(small_unit()[1]))
    writing = read(notebook)
    (other,) = writing.other_text
    assert (other.part.text, other.below) == ("Written 2: the poor.", below)
    assert other.cell == notebook.number(notebook.cell("the poor."))
    assert {answer.flag for answer in writing.answers.values()} == {Flag.BLANK}


def test_an_answer_with_no_tag_is_flagged_and_its_cells_are_kept():
    notebook = change(worked(), "Answer 2.", source="Answer 2.", id="mine")
    add_below(add_below(notebook, "Answer 2.", "plot()", "code"), "def gap", "scratch()", "code")
    writing = read(notebook)
    assert [answer.flag for answer in writing.answers.values()] == [None, Flag.NO_TAG, None]
    assert other_texts(writing) == ["Answer 2.", "plot()"]


def test_two_cells_with_one_tag_make_one_answer():
    notebook = add_below(worked(), "Hand in", "<!-- answer: why --> And more.")
    assert texts(read(notebook)) == ANSWERS | {"why": "Answer 1.\n\nAnd more."}


def test_a_notebook_with_only_a_badge_has_no_written_answer():
    content = Path(__file__).with_name("badge.ipynb").read_bytes()
    writing = read(content, Handout.load(ROOT / "assignments/lab6"))
    assert {answer.flag for answer in writing.answers.values()} == {Flag.NO_TAG}


def test_staff_may_reword_after_handing_out():
    writing = read(worked(), small_unit(REWORDED)[0])
    assert (texts(writing), writing.other_text) == (ANSWERS, ())


def test_the_answer_to_a_question_that_staff_left_out_joins_no_other():
    writing = read(worked(), small_unit(without=["who"])[0])
    assert texts(writing) == {"why": "Answer 1.", "how": "Answer 3."}
    assert other_texts(writing) == ["Answer 2."]


def apply(notebook, action, place, word):
    cells = notebook.cells
    index = place % len(cells)
    cell = cells[index]
    lines = cell["source"].split("\n")
    is_prose = cell["cell_type"] != "code"
    if action == "add":
        notebook.add(word, index, "markdown")
    elif action == "type a line" and is_prose:
        lines.insert(place % (len(lines) + 1), word)
        cell["source"] = "\n".join(lines)
    elif action == "type a word" and is_prose:
        words = cell["source"].split(" ")
        words.insert(place % (len(words) + 1), word)
        cell["source"] = " ".join(words)
    elif action == "overwrite" and is_prose:
        cell["source"] = word
    elif action == "split" and is_prose:
        cell["source"] = "\n".join(lines[:1])
        notebook.add("\n".join(lines[1:]), index + 1, "markdown")
    elif action == "merge" and is_prose and index + 1 < len(cells):
        cell["source"] += "\n\n" + cells.pop(index + 1)["source"]
    elif action == "move":
        cells.insert(place // 7 % len(cells), cells.pop(index))
    elif action == "copy":
        cells.insert(place // 7 % len(cells), dict(cell))
    elif action == "delete":
        cells.pop(index)
    elif action == "strip ids":
        strip_ids(notebook)


ACTIONS = ["add", "type a line", "type a word", "overwrite", "split", "merge", "move", "copy"]
ACTIONS += ["delete", "strip ids"]


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 500)), max_size=10), st.booleans()
)
def test_no_word_is_lost_or_repeated(edits, reworded):
    notebook, numbers = small_unit()[1], count()
    for action, place in edits:
        apply(notebook, action, place, f"mine{next(numbers)}")
    writing = read(notebook, small_unit(REWORDED if reworded else None)[0])
    shown = " ".join([*texts(writing).values(), *other_texts(writing)])
    typed = " ".join(cell["source"] for cell in notebook.cells)
    assert sorted(re.findall(r"mine\d+", shown)) == sorted(re.findall(r"mine\d+", typed))


def colab_script(notebook):
    cells = [(cell["cell_type"] == "code", cell["source"]) for cell in notebook.cells]
    script = "\n\n".join(text if is_code else f'"""{text}"""' for is_code, text in cells)
    return script.replace('"""\n\n"""', "\n\n")


def jupyter_script(notebook):
    cells = [(cell["cell_type"] == "code", cell["source"]) for cell in notebook.cells]
    parts = (
        f"# In[ ]:\n\n\n{t}\n" if is_code else re.sub("(?m)^", "# ", t) for is_code, t in cells
    )
    return "#!/usr/bin/env python\n# coding: utf-8\n\n" + "\n\n".join(parts) + "\n"


@pytest.mark.parametrize("export", [colab_script, jupyter_script])
def test_an_exported_script_keeps_its_answers_and_guesses(export):
    script = export(replace_in(worked(), '"size", ""', '"size", "wide"'))
    writing = read_writing(script_cells(script.encode(), "small.py"), small_unit()[0], {}.get)
    assert (texts(writing), writing.other_text) == (ANSWERS, ())
    assert [guess.text for guess in writing.guesses] == ["wide"]


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ('" A tenth "', "A tenth"),
        ("guess='''wide'''", "wide"),
        ("0.1", "0.1"),
        ("exit()", "exit()"),
        ('""', None),
        ('"unclosed', None),
    ],
)
def test_a_guess_is_read_with_its_prompt_and_is_not_run(typed, text):
    guesses = read(replace_in(worked(), '"size", ""', f'"size", {typed}')).guesses
    assert guesses == ((Guess("size", "**Predict.** How wide is the gap?", text),) if text else ())


def test_the_digest_follows_the_words_and_pictures_but_not_white_space():
    def digest(*cells):
        notebook = small_unit()[1]
        for text in reversed(cells):
            add_below(notebook, "answer: why", text)
        return read(notebook).answers["why"].digest

    assert digest("a b c") == digest(" a  b\n\nc\t") == digest("a\u00a0b", "c")
    assert digest("Zo\u00eb") == digest("Zoe\u0308")
    picture = f"![](data:image/png;base64,{PNG_TEXT})"
    assert len({digest(text) for text in ("a b c", "a c b", "a b c.", "", picture)}) == 5


def test_all_that_was_read_survives_json():
    notebook = replace_in(worked(), '"size", ""', '"size", "wide"')
    outputs = [{"data": {"image/png": PNG_TEXT}}]
    add_below(notebook, "Answer 1.", "plot()", "code", outputs=outputs)
    add_below(add_below(notebook, "Answer 2.", "![](gone.png)"), "Part 2.", "A note.")
    writing = read(delete(notebook, "Answer 3."))
    assert Writing.from_json(json.loads(json.dumps(writing.to_json()))) == writing
