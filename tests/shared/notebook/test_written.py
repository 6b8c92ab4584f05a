"""Written answers are found after edits by students and staff, or the upload is flagged."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.build.manifest import EARLIER
from shared.feedback.suite import Item
from shared.notebook.handout import Edition, Handout, marks
from shared.notebook.written import WrittenAnswer
from shared.notebook.written.gradescope import staff_entries
from shared.notebook.written.read import MAX_CHARACTERS
from tests.support.course import unzip
from tests.support.desk import (
    PNG,
    PNG_TEXT,
    RELEASED_ZIP,
    add_below,
    answer_all,
    delete,
    merge_with_next,
    released_notebook,
    replace_in,
    small_unit,
    strip_ids,
)
from tests.support.written import ANSWERS, SENTENCE, doubted, read, shown, texts, worked

REWORDED = {
    "Who pays?": "The price",
    "Name them, and the cost.": "Which people lose a loan?",
    "Part 2. Mending\n\nNow we try to close what we measured.": "Repairs\n\nThree methods follow.",
}


def without_marks(notebook):
    for cell in notebook.cells:
        cell["source"] = re.sub(r"\s*<!--.*?-->", "", cell["source"])
    return notebook


def overwrite(notebook, text, source):
    notebook.cell(text)["source"] = source
    return notebook


def copy_one_id(notebook):
    for cell in notebook.cells:
        cell["id"] = notebook.cells[0]["id"]
    return notebook


EDITS = {
    "none": lambda n: n,
    "done": lambda n: replace_in(n, "(3 points)", "(3 points) DONE"),
    "ticked": lambda n: replace_in(n, "### Written 2.", "### ✅ Written 2."),
    "heading deleted": lambda n: replace_in(n, "### Written 2. Who pays? (3 points)\n\n", ""),
    "prompt deleted": lambda n: delete(n, "Who pays?"),
    "prompt shortened": lambda n: replace_in(n, ", and the cost.", ""),
    "label overwritten": lambda n: overwrite(n, "Answer 2.", "Answer 2."),
    "made raw": lambda n: n.cell("Answer 2.").update(cell_type="raw") or n,
    "made code": lambda n: n.cell("Answer 2.").update(cell_type="code") or n,
    "merged with its prompt": lambda n: merge_with_next(n, "Who pays?"),
    "merged with the prose": lambda n: merge_with_next(n, "Answer 2."),
    "prose deleted": lambda n: delete(n, "Part 2."),
    "notes elsewhere": lambda n: add_below(n, "Part 2.", "Read this again."),
    "copied": lambda n: add_below(n, "Answer 2.", n.cell("Answer 2.")["source"]),
    "windows": lambda n: replace_in(n, "(3 points)\n\n", "(3 points)\r\n\r\n"),
}


@pytest.mark.parametrize("saved_by", [lambda n: n, strip_ids, copy_one_id])
@pytest.mark.parametrize("edit", EDITS)
def test_a_students_edit_changes_nothing(edit, saved_by):
    answers = read(saved_by(EDITS[edit](worked())))
    assert (texts(answers), doubted(answers)) == (ANSWERS, set())


@pytest.mark.parametrize("in_place", ["See below.", ""])
def test_an_answer_given_elsewhere_under_its_label_is_a_doubt(in_place):
    notebook = replace_in(worked(), "Answer 1.", in_place)
    answers = read(add_below(notebook, "Part 2.", "Written 1: because of the threshold."))
    assert doubted(answers) == {"why"}


@pytest.mark.parametrize("saved_by", [lambda n: n, strip_ids])
@pytest.mark.parametrize("edit", ["none", "done", "prompt deleted", "label overwritten"])
def test_staff_may_reword_after_handing_out(edit, saved_by):
    answers = read(saved_by(EDITS[edit](worked())), small_unit(REWORDED)[0])
    assert texts(answers)["why"] == "Answer 1."
    if saved_by is strip_ids:  # nothing tells the old prose from a student's added cell
        assert answers["who"].text.startswith("Answer 2.")
        assert doubted(answers) == {"who"}
    else:
        assert (texts(answers), doubted(answers)) == (ANSWERS, set())


def test_a_question_that_staff_left_out_joins_no_other():
    answers = read(strip_ids(worked()), small_unit(without=["who"])[0])
    assert (texts(answers), doubted(answers)) == ({"why": "Answer 1.", "how": "Answer 3."}, set())


def test_a_question_that_is_gone_is_flagged_unless_it_is_optional():
    notebook = answer_all(small_unit(without=["how"])[1])
    assert doubted(read(notebook)) == {"how"}
    assert not doubted(read(notebook, small_unit({"(1 point)": "(optional)"})[0]))


def test_words_in_the_prompt_and_in_added_cells_count():
    notebook = replace_in(small_unit()[1], "the cost.", "the cost.\n\nIn the prompt.")
    add_below(notebook, "answer: who", "### My heading\n\nIn an added cell.")
    answers = read(notebook)
    assert answers["who"].text == "In the prompt.\n\n### My heading\n\nIn an added cell."
    assert not doubted(answers)


@pytest.mark.parametrize(
    ("edit", "doubts"),
    [
        (lambda n: delete(without_marks(n), "Who pays?"), {"who"}),
        (lambda n: overwrite(delete(n, "Who pays?"), "Answer 2.", "Answer 2."), {"why", "who"}),
        (lambda n: add_below(n, "Part 2.", "**Your answer:** <!-- answer: who --> No."), {"who"}),
        (lambda n: replace_in(n, "answer: who", "answer: how"), {"who", "how"}),
        (lambda n: replace_in(n, "measured.", "measured.\n\nAnd the poor pay."), {"who"}),
        (lambda n: merge_with_next(n, "Answer 1."), {"why"}),
    ],
)
def test_doubt_flags_the_question_and_loses_no_words(edit, doubts):
    answers = read(strip_ids(edit(worked())))
    assert doubted(answers) == doubts
    assert all(text in " ".join(texts(answers).values()) for text in ANSWERS.values())


def test_an_answer_under_no_question_is_pointed_to():
    answers = read(add_below(small_unit()[1], "Part 2.", "The poor pay."))
    assert not answers["who"].answered
    assert "text in cell 11" in answers["who"].doubts[0]


@pytest.mark.parametrize("saved_by", [lambda n: n, strip_ids])
@pytest.mark.parametrize(
    ("below", "text", "keys"),
    [
        ("Part 2.", "(b) The poor.", {"who", "how"}),
        ("Part 2.", SENTENCE, {"who", "how"}),
        ("plot_rates", SENTENCE, {"why"}),
        ("Hand in", "**c)** More loans.", {"how"}),
        ("A small unit", "W2: the poor.", {"who"}),
        ("A small unit", "# My answers\n\n1. History.\n2. The poor.", {"why", "who"}),
        ("A small unit", "## Written responses\n\nIt is history.", {"why", "who", "how"}),
    ],
)
def test_text_that_may_belong_to_an_answer_is_shown_with_it(below, text, keys, saved_by):
    answers = read(saved_by(add_below(worked(), below, text)))
    assert (texts(answers), doubted(answers)) == (ANSWERS, keys)
    assert shown(answers) == {key: [text] for key in keys}


@pytest.mark.parametrize("in_place", ["_Type it here._", "See the end."])
@pytest.mark.parametrize("below", ["Hand in", "answer: how"])
def test_answers_given_together_reach_each_required_question(below, in_place):
    handout, notebook = small_unit({"(1 point)": "(optional)"})
    for key in ("why", "who"):
        notebook.cell(f"answer: {key}")["source"] = marks.marked_answer(key, in_place)
    text = f"1. History.\n\n2. The poor. ![](data:image/png;base64,{PNG_TEXT})"
    answers = read(add_below(notebook, below, text), handout)
    assert doubted(answers) == {"why", "who"}
    assert "The poor." in answers["who"].as_marked().text and answers["who"].pictures
    assert WrittenAnswer.from_json("who", answers["who"].to_json()) == answers["who"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda n: add_below(n, "def gap", SENTENCE),
        lambda n: add_below(n, "A small unit", SENTENCE),
        lambda n: replace_in(n, "two groups.", f"two groups.\n\n{SENTENCE}"),
    ],
)
def test_an_ordinary_note_is_shown_once_and_flags_nothing(edit):
    answers = read(edit(worked()))
    assert (shown(answers), doubted(answers)) == ({"why": [SENTENCE]}, set())
    assert answers["why"].digest == read(worked())["why"].digest
    rubrics = {"why": {"answer": "", "rubric": []}}
    (entry,) = staff_entries(answers, {"why": Item("why", "1", "Why?", 2, False)}, rubrics)
    assert SENTENCE in entry["output"]


@settings(max_examples=100)
@given(
    st.lists(st.sampled_from([*EDITS.values(), strip_ids, without_marks]), max_size=5),
    st.booleans(),
)
def test_no_run_of_edits_drops_or_moves_an_answer_in_silence(edits, reworded):
    notebook = worked()
    for edit in edits:
        try:
            notebook = edit(notebook)
        except StopIteration:  # an earlier edit took its cell away
            continue
    for key, answer in read(notebook, small_unit(REWORDED if reworded else None)[0]).items():
        assert answer.doubts or set(answer.text.split("\n\n")) == {ANSWERS[key]}


@pytest.mark.parametrize("saved_by", [lambda n: n, strip_ids])
@pytest.mark.parametrize("known_by", ["its outline", "its own zip"])
def test_a_notebook_of_the_release(saved_by, known_by, tmp_path):
    handout = Handout.load(unzip(RELEASED_ZIP, tmp_path))
    keys = [
        item["name"]
        for item in json.loads((tmp_path / "tests/cases/unit.json").read_text())["written"]
    ]
    if known_by == "its outline":
        outline = Edition.from_json(json.loads((EARLIER / "lab4.json").read_bytes()))
        keys_only = [cell for cell in outline.cells if cell.role == "prompt"]
        handout = Handout("lab4", [Edition("new", keys_only), outline])
    notebook = replace_in(
        answer_all(released_notebook()), "grow? (5 points)", "grow? (5 points) DONE"
    )
    answers = read(saved_by(overwrite(notebook, "Answer 3.", "Answer 3.")), handout)
    assert texts(answers) == {key: f"Answer {number}." for number, key in enumerate(keys, 1)}
    assert not doubted(answers)


def test_a_script_keeps_its_answers():
    cells = worked().cells
    colab = "\n\n".join(f'"""{c["source"]}"""' for c in cells if c["cell_type"] == "markdown")
    jupyter = "\n\n".join(re.sub("(?m)^", "# ", c["source"]) for c in cells[5:])
    assert texts(read(colab.encode())) == texts(read(jupyter.encode())) == ANSWERS


def test_scratch_code_is_kept_with_its_output_and_is_no_answer():
    outputs = [
        {"output_type": "stream", "text": ["\x1b[31m0.36\n"]},
        {"output_type": "display_data", "data": {"image/png": PNG_TEXT, "text/plain": "<Figure>"}},
        {"output_type": "execute_result", "data": {"text/html": "<table>", "text/plain": "a b"}},
    ]
    notebook = small_unit()[1]
    copied = notebook.cell("draw_rates")["source"]
    answer = read(strip_ids(add_below(notebook, "answer: why", copied, "code", outputs=outputs)))[
        "why"
    ]
    (cell,), (picture,) = answer.cells, answer.pictures
    assert (answer.answered, answer.doubts) == (False, ())
    assert (cell.code, cell.output, cell.html) == (copied, "0.36\na b", "<table>")
    assert (cell.pictures, picture.content) == ((picture.name,), PNG)
    assert WrittenAnswer.from_json("why", json.loads(json.dumps(answer.to_json()))) == answer


def test_prose_typed_as_code_is_flagged():
    prose = "# The gap comes from the history, which is shorter in one group than the other."
    assert doubted(read(add_below(small_unit()[1], "answer: why", prose, "code"))) == {"why"}


@pytest.mark.parametrize(
    "picture",
    [
        "![a](attachment:my%20sketch.png)",
        "![a](attachment:my sketch.png)",
        f"![a](data:image/png;base64,{PNG_TEXT})",
        f'<img width=9 src="data:image/jpeg;base64,{PNG_TEXT}">',
        '![a](./figures/plot%20(1).png "Title")',
        "![a](<figures\\plot (1).png>)",
        "<IMG SRC='figures/plot (1).png' />",
        "![a](C:\\Users\\me\\beside.png)",
        "![a][plot]\n\n[plot]: beside.png\n",
    ],
)
def test_pictures_reach_the_marker(picture):
    notebook = replace_in(worked(), "Answer 1.", f"Before. {picture} After.")
    notebook.cell("Before.")["attachments"] = {"my sketch.png": {"image/png": PNG_TEXT}}
    answer = read(notebook, files={"figures/plot (1).png": PNG, "beside.png": PNG})["why"]
    (kept,) = answer.pictures
    assert (kept.media_type, kept.content, answer.doubts) == ("image/png", PNG, ())
    assert re.fullmatch(rf"Before. !\[a?\]\(attachment:{kept.name}\)\s+After.", answer.text)


def test_a_large_inline_picture_uses_none_of_the_room_for_words():
    inline = f"![](data:image/png;base64,{PNG_TEXT[:40]}{'A' * 20 * MAX_CHARACTERS})"
    answer = read(replace_in(worked(), "Answer 1.", f"{inline} The end."))["why"]
    assert answer.text.endswith("The end.") and not answer.doubts


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("![](gone.png)", "gone.png is not there"),
        ("![](notes.txt)", "is not a PNG"),
        ("See f[0](x.y), [this](https://example.org/a.pdf) and [my scan](a.pdf).", "to a.pdf,"),
        ("[sketch](gone.png)", "gone.png is not there"),
        ("word " * MAX_CHARACTERS, "It is cut"),
    ],
    ids=["missing", "no picture", "a document", "a plain link", "long"],
)
def test_what_cannot_be_kept_is_flagged(text, doubt):
    answer = read(replace_in(worked(), "Answer 1.", text), files={"notes.txt": b"x"})["why"]
    assert doubt in answer.doubts[0]


def test_the_digest_follows_the_content_only():
    first = read(worked())["why"]
    assert read(strip_ids(EDITS["done"](worked())))["why"].digest == first.digest
    assert read(replace_in(worked(), "Answer 1.", "Answer 1!"))["why"].digest != first.digest


def test_gradescope_shows_staff_the_answer_as_text_beside_its_rubric():
    typed = f'<script>alert(1)</script> ![" onload="x](data:image/png;base64,{PNG_TEXT})'
    answers = read(replace_in(worked(), "Answer 1.", typed))
    rubrics = {"why": {"answer": "History.", "rubric": [{"points": 2, "text": "a < b"}]}}
    (entry,) = staff_entries(answers, {"why": Item("why", "1", "Why a gap?", 2, False)}, rubrics)
    assert (entry["visibility"], "score" in entry) == ("hidden", False)
    for part in ("&lt;script&gt;", "(2) a &lt; b", f'<img src="data:image/png;base64,{PNG_TEXT}"'):
        assert part in entry["output"]
    assert "<script" not in entry["output"] and 'onload="' not in entry["output"]
