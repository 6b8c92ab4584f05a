from hypothesis import given
from hypothesis import strategies as st

from shared.feedback.suite import Item
from shared.reading.cells import Cell
from shared.reading.plan import Slice, plans
from shared.reading.program import Program
from shared.reading.written import ANSWER_LABEL, PLACEHOLDER, written_answers

ANSWER = "def answer(x):\n    return x * SCALE"
pieces = [
    *"()[]:=,\n\\'\"#%!?@ x1",
    "    ",
    "def f",
    "class ",
    "if ",
    "else",
    "import ",
    '"""',
    "%%time",
]
scribbles = st.lists(st.sampled_from(pieces), max_size=25).map("".join)


def program(*sources):
    cells = [Cell(f"cell {n}", "code", source) for n, source in enumerate(sources, 1)]
    return Program(cells, ["answer"])


@given(scribbles, scribbles)
def test_no_other_cell_changes_what_runs_for_an_answer(before, after):
    noisy, clean = program(before, "SCALE = 2", ANSWER, after), program("", "SCALE = 2", ANSWER)
    assert [p.steps for p in plans(noisy, "answer")] == [p.steps for p in plans(clean, "answer")]


@given(scribbles)
def test_scribbles_under_an_answer_leave_it_written(scribble):
    assert program(f"{ANSWER}\n\nprint(1)\n{scribble}").is_written("answer")


def test_only_what_an_answer_needs_is_run():
    found = Slice(program("import os", "SCALE = 2", "train()", ANSWER, "answer(3)"), "answer")
    assert [statement.place for statement in found.statements] == ["cell 2", "cell 4"]


def test_written_answers_are_found_wherever_they_were_typed():
    prompts = {
        "a": "### Written 1. Why? (2 points)\nSay why.",
        "b": "### Written 2. How? (1 point)",
    }
    items = {name: Item(name, "1", "", 1, False, prompt) for name, prompt in prompts.items()}
    sources = [
        ("markdown", "### Written 7. Why? (9 points)\nSay why.\nIn the prompt."),
        ("markdown", f"{ANSWER_LABEL}\n\nIn its cell."),
        ("code", "# In an added cell."),
        ("markdown", "## Part 2\nOurs."),
        ("markdown", prompts["b"]),
        ("markdown", f"{ANSWER_LABEL}\n\n{PLACEHOLDER}"),
        ("code", "grader.export()"),
    ]
    assert written_answers([Cell("", *source) for source in sources], items, ["## Part 2"]) == {
        "a": "In the prompt.\n\nIn its cell.\n\n# In an added cell.",
        "b": "",
    }
