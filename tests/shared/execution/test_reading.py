"""Cells become statements as IPython would read them, and an error costs one statement."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.execution.parse import Broken, Parsed, parse
from shared.execution.syntax import parse_python
from shared.notebook.provided import digest, digests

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
    return [piece.text for piece in parse(source) if isinstance(piece, Parsed)]


@given(scribbles)
def test_scribbles_under_an_answer_leave_it_readable(scribble):
    assert texts(f"{ANSWER}\n\nprint(1)\n{scribble}")[0] == ANSWER


def test_a_thousand_unclosed_brackets_cost_only_their_lines():
    found = list(parse("print(1,\n" * 1000 + ANSWER))
    assert [type(piece) for piece in found] == [Broken] * 1000 + [Parsed]
    assert found[-1].node.lineno == 1001


def test_a_broken_cell_keeps_a_string_with_unindented_lines():
    assert texts('TEXT = """\ndef not_code(\n"""\nprint(]') == ['TEXT = """\ndef not_code(\n"""']


def test_each_import_and_each_line_of_a_ready_block_is_a_statement():
    source = "import os, re; x = 1\nif grader.ready('a'):\n    for y in x:\n        pass"
    assert texts(source) == ["import os", "import re", "x = 1", "for y in x:\n    pass"]


def test_a_formatter_leaves_a_statement_provided_and_an_edit_does_not():
    provided = digests(["show(table, title='a')"])
    assert digest('show(\n    table,\n    title="a",\n)') in provided
    assert digest("show(table, title='b')") not in provided


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ('f"{d["a"]}"', "1"),
        ('f"{d["a"]:{d["w"]}.1f}|{{}}" "{x}"', "  1.0|{}{x}"),
        ('f"{"\\n".join(d)!r}"', "'a\\nw'"),
        ('f"{f"{d["a"] != 2}"}"', "True"),
        ('f"{d["a"]=}"', 'd["a"]=1'),
        ('f"{d["a"]  # why not\n + 1}"', "2"),
        ('rf"\\d{ {"k": 3}["k"] }"', "\\d3"),
        ('["#", f"{d["a"]}", \'f"{\']', ["#", "1", 'f"{']),
    ],
)
def test_the_f_strings_of_newer_pythons_are_read(expression, value):
    names = {"d": {"a": 1, "w": 5}}
    exec(compile(parse_python(f"value = {expression}"), "cell", "exec"), names)
    assert names["value"] == value


@pytest.mark.parametrize("source", ['f"{d["a"}"', "class C[T]: pass", "try: 1\nexcept* OSError: 2"])
def test_other_new_or_wrong_syntax_is_an_error_on_every_python(source):
    with pytest.raises(SyntaxError):
        parse_python(source)
