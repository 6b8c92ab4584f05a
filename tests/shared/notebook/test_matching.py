"""Which code cells are provided and untouched."""

import pytest

from shared.notebook.cells import notebook_cells, script_cells
from shared.notebook.matching import untouched_code
from tests.support.desk import replace_in, small_unit, strip_ids

DEMO = {"seed = 0": "seed = a*(b+c)\nname = 'x y'"}


def untouched(notebook, handout):
    cells = notebook_cells(bytes(notebook))
    return [
        c.source for c, is_so in zip(cells, untouched_code(cells, handout), strict=True) if is_so
    ]


@pytest.mark.parametrize("saved_by", [lambda n: n, strip_ids])
@pytest.mark.parametrize(
    ("old", "new", "is_untouched"),
    [
        ("a*(b+c)", "a*(b+c)", True),
        ("a*(b+c)", "a * (b + c)  # formatted", True),
        ("'x y'", '(\n    "x y"\n)', True),
        ("a*(b+c)", "a*b+c", False),
        ("a*(b+c)", "a*(b+c),", False),
        ("'x y'", "'xy'", False),
        ("'x y'", "'x y", False),
    ],
)
def test_only_what_the_code_does_counts(old, new, is_untouched, saved_by):
    handout, notebook = small_unit(DEMO)
    saved_by(replace_in(notebook, old, new))
    assert (notebook.cell("draw_rates")["source"] in untouched(notebook, handout)) is is_untouched


def test_a_stub_and_a_filled_in_guess_are_the_students():
    handout, notebook = small_unit()
    found = untouched(replace_in(notebook, '"size", ""', '"size", "wide"'), handout)
    assert found == [notebook.cell(text)["source"] for text in ("_set_up", "draw_rates")]


def test_an_id_vouches_for_a_cell_that_staff_have_changed_since():
    notebook = small_unit()[1]
    assert notebook.cell("draw_rates")["source"] in untouched(notebook, small_unit(DEMO)[0])


def test_a_cell_of_an_exported_script_is_known():
    handout, notebook = small_unit()
    script = (
        f"# In[1]:\n\n{notebook.cell('draw_rates')['source']}\n\n# Prose\n\n# In[2]:\n\nx = 1\n"
    )
    assert untouched_code(script_cells(script.encode(), "a.py"), handout)[-2:] == [True, False]
