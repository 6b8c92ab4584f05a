"""Cells become statements, and an error costs one statement."""

from hypothesis import given
from hypothesis import strategies as st

from shared.execution.statements import StatementKind, split_cell

ANSWER = "def answer(x):\n    return x * SCALE"
pieces = [
    *"()[]{}:=,\n\\'\"#%!?@ x1",
    "    ",
    "def f",
    "class ",
    "if ",
    "else",
    '"""',
    "f'",
    "%%time",
]
scribbles = st.lists(st.sampled_from(pieces), max_size=25).map("".join)


def texts(source):
    return [piece.text for piece in split_cell(source) if piece.kind is not StatementKind.TEXT]


@given(scribbles)
def test_scribbles_under_an_answer_leave_it_readable(scribble):
    assert texts(f"{ANSWER}\n\nprint(1)\n{scribble}")[0] == ANSWER


def test_a_thousand_unclosed_brackets_cost_only_their_lines():
    found = split_cell("print(1,\n" * 1000 + ANSWER)
    assert [piece.kind for piece in found] == [StatementKind.TEXT] * 1000 + [StatementKind.FUNCTION]
    assert found[-1].line == 1001


def test_a_broken_cell_keeps_a_string_with_unindented_lines():
    assert texts('TEXT = """\ndef not_code(\n"""\nprint(]') == ['TEXT = """\ndef not_code(\n"""']


def test_each_name_of_an_import_is_a_statement():
    assert texts("import os, re; x = 1") == ["import os", "import re", "x = 1"]


def test_only_global_names_are_read():
    (answer,) = split_cell(ANSWER)
    assert (answer.binds, answer.reads) == ({"answer"}, {"SCALE"})
