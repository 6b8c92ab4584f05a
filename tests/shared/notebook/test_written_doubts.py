"""Misplaced words and pictures are kept or flagged, and an ordinary notebook is not flagged."""

import pytest

from shared.notebook.handout import marks
from tests.support.desk import (
    PNG,
    PNG_TEXT,
    add_below,
    answer_all,
    delete,
    replace_in,
    small_unit,
    strip_ids,
)
from tests.support.written import ANSWERS, SENTENCE, doubted, read, shown, texts, worked

PICTURE = f"![](data:image/png;base64,{PNG_TEXT})"
either_editor = pytest.mark.parametrize("saved_by", [lambda n: n, strip_ids])


def showing(data):
    return [{"output_type": "display_data", "data": data}]


@either_editor
@pytest.mark.parametrize(
    "text",
    ["### Written 1, final version", "Written 1 (continued): more.", "Addendum to Written 1: no."],
)
@pytest.mark.parametrize("in_its_cell", [True, False])
def test_text_titled_for_another_question_is_shown_there(text, in_its_cell, saved_by):
    if in_its_cell:
        notebook = replace_in(worked(), "Answer 3.", f"Answer 3.\n\n{text}")
    else:
        notebook = add_below(worked(), "Answer 3.", text)
    answers = read(saved_by(notebook))
    assert doubted(answers) == {"why"}
    assert text in shown(answers)["why"][0] and text in answers["how"].text


def test_a_comment_in_a_code_answer_that_names_a_question_is_shown_there():
    notebook = replace_in(worked(), "def gap(", "# Written 2: those who are refused\ndef gap(")
    assert doubted(read(notebook)) == {"who"}


def test_code_under_one_question_that_names_another_is_shown_there():
    assert doubted(read(add_below(worked(), "Answer 3.", "# Written 1: 0.3", "code"))) == {"why"}


@pytest.mark.parametrize("text", ["As in Written 1, it grows.", "Written 1 showed that it grows."])
def test_a_reference_to_another_answer_flags_nothing(text):
    assert not doubted(read(replace_in(worked(), "Answer 3.", text)))


@either_editor
@pytest.mark.parametrize(
    ("answer", "below", "key"),
    [("Answer 1.", "Who pays?", "why"), ("Answer 2.", "Answer 1.", "who")],
)
def test_an_answer_on_the_wrong_side_of_a_question(answer, below, key, saved_by):
    notebook = add_below(replace_in(worked(), answer, marks.PLACEHOLDER), below, "History.")
    answers = read(saved_by(notebook))
    assert (doubted(answers), shown(answers)) == ({key}, {key: ["History."]})


@either_editor
@pytest.mark.parametrize("goes_on", [True, False])
def test_a_moved_provided_cell_does_not_end_the_answer(goes_on, saved_by):
    notebook = worked()
    demo = notebook.cell("draw_rates")
    if goes_on:
        add_below(notebook, "Answer 2.", f"So it grows. {PICTURE}")
    delete(notebook, "draw_rates")
    outputs = showing({"image/png": PNG_TEXT})
    add_below(notebook, "Answer 2.", demo["source"], "code", id=demo["id"], outputs=outputs)
    answers = read(saved_by(notebook))
    assert answers["who"].cells[0].pictures
    assert ("So it grows." in answers["who"].text) == goes_on
    assert doubted(answers) == ({"who"} if goes_on else set())


@pytest.mark.parametrize("text", [PICTURE, "更好的模型可以消除第三部分和一些别的"])
def test_what_stands_just_above_a_question_needs_no_spaces(text):
    answers = read(add_below(worked(), "plot_rates", text))
    assert doubted(answers) == {"why"} and answers["why"].strays


@pytest.mark.parametrize(("name", "is_kept"), [("a[1].png", True), ("a(.png", False)])
def test_an_oddly_named_picture_is_kept_or_flagged(name, is_kept):
    notebook = replace_in(worked(), "Answer 1.", f"Here. ![{name}](attachment:{name})")
    notebook.cell("Here.")["attachments"] = {name: {"image/png": PNG_TEXT}}
    answer = read(notebook)["why"]
    assert (bool(answer.pictures), bool(answer.doubts)) == (is_kept, not is_kept)


@pytest.mark.parametrize(
    ("kind", "content", "output", "pictures"),
    [
        ("text/latex", "$x$", "$x$", 0),
        ("text/markdown", "So ![](s.png)", "So ![](s.png)", 1),
        ("text/html", '<style>a{}</style><p>1 &lt; 2</p><img src="s.png">', "1 < 2", 1),
        ("application/pdf", "JVBE", "", 0),
    ],
)
def test_rich_output_is_kept_or_flagged(kind, content, output, pictures):
    outputs = showing({kind: content, "text/plain": "<IPython.core.display.Thing object>"})
    notebook = add_below(worked(), "Answer 1.", "show()", "code", outputs=outputs)
    answer = read(notebook, files={"s.png": PNG})["why"]
    (cell,) = answer.cells
    assert (cell.output, len(cell.pictures), bool(answer.doubts)) == (output, pictures, not output)


@pytest.mark.parametrize(
    ("text", "points_elsewhere"),
    [
        ("Group 0, since its hull lies above the common point.", False),
        ("It stays below 0.01.", False),
        ("We see that the model puts group 1 below the rest.", False),
        ("Below.", True),
        ("In the cell above, with the others that I have.", True),
        ("My answer is at the end of the notebook.", True),
        ("Please see my discussion under the last heading.", True),
    ],
)
def test_only_an_answer_that_points_elsewhere_makes_a_note_a_doubt(text, points_elsewhere):
    notebook = add_below(replace_in(worked(), "Answer 2.", text), "def gap", SENTENCE)
    assert doubted(read(notebook)) == ({"who"} if points_elsewhere else set())


@either_editor
@pytest.mark.parametrize(
    ("edit", "doubts"),
    [
        (lambda n: add_below(n, "Hand in", SENTENCE), set()),
        (lambda n: replace_in(n, "Was it fair?", f"Was it fair?\n\n{SENTENCE}"), set()),
        (lambda n: add_below(n, "Hand in", f"2. {SENTENCE}"), {"how"}),
        (lambda n: add_below(n, "Hand in", PICTURE), {"how"}),
    ],
)
def test_a_reply_to_provided_text_is_a_note(edit, doubts, saved_by):
    handout, notebook = small_unit({"what it writes.": "what it writes. Was it fair?"})
    answers = read(saved_by(edit(answer_all(notebook))), handout)
    assert (texts(answers), doubted(answers), set(shown(answers))) == (ANSWERS, doubts, {"how"})


@either_editor
@pytest.mark.parametrize("inside", ["who It is so.", "who\nIt is so.\n", "It is so."])
def test_an_answer_typed_into_the_comment_is_found(inside, saved_by):
    notebook = replace_in(worked(), "Answer 2.", marks.PLACEHOLDER)
    answers = read(saved_by(replace_in(notebook, "answer: who", f"answer: {inside}")))
    assert (texts(answers), doubted(answers)) == (ANSWERS | {"who": "It is so."}, set())


@pytest.mark.parametrize(
    "code", ["#@markdown History.", "# The world gives 0.15 and the threshold 0.14 of the gap here"]
)
def test_a_sentence_with_numbers_or_in_a_form_is_flagged_as_code(code):
    assert doubted(read(add_below(small_unit()[1], "answer: why", code, "code"))) == {"why"}


@pytest.mark.parametrize(
    ("text", "is_an_answer"),
    [
        ("> Name them, and the cost.", False),
        ("Name them, and the cost.\n\nAll.", True),
        ("them", True),
    ],
)
def test_a_copy_of_the_question_is_no_answer(text, is_an_answer):
    answer = read(replace_in(worked(), "Answer 2.", text))["who"]
    assert (answer.answered, not answer.doubts) == (is_an_answer, is_an_answer)
