"""The `grader` object, in a real kernel and without one."""

import json

import pytest
from nbclient.exceptions import CellExecutionError

from shared.desk import Checker
from shared.desk.guesses import Reveal
from tests.support.course import unzip
from tests.support.desk import add_below, replace_in
from tests.support.running import run_all

# Wrong, but of the right shape on the public cases; on the demo's 300 rows it breaks the plot.
WRONG = """
def group_means(values, group):
    return np.bincount(group, values)[: 2 if len(values) == 300 else None]
"""
BELOW = """
def widest_gap(values, group):
    raise NotImplementedError
    return 0.0
"""
EDITS_A_HELPER = """
import importlib, os, pathlib
pathlib.Path("mine.py").write_text("x = 1")
importlib.invalidate_caches()
import mine
"""


@pytest.fixture
def folder(built, tmp_path):
    return unzip(built.zip("mini", "student"), tmp_path)


@pytest.fixture(scope="module")
def shown(built, tmp_path_factory):
    """What each cell of one eventful Run All showed, by a piece of its source."""
    folder = unzip(built.zip("mini", "student"), tmp_path_factory.mktemp("run"))
    notebook = built.solution("mini").rewrite("group_means", WRONG)
    replace_in(notebook, 'NOTEBOOK_EDITION = "', 'NOTEBOOK_EDITION = "earlier')
    add_below(notebook, "def _set_up", "guessed = 'a <b>tenth</b>'", "code")
    add_below(notebook, 'check("widest_gap")', 'grader.guess("gap", guessed)', "code")
    notebook.add('grader.reveal("gap", "a third")')
    notebook.add('grader.reveal("gap", f"{made_by_a_cell_that_stopped}")')
    notebook.add('case = grader.debug("group_means")\nprint("mine", case.run(), case.expected)')
    notebook.add(
        "wrong, group_means = group_means, lambda v, g: np.bincount(g, v) / np.bincount(g)"
    )
    notebook.add('print("again", grader.debug("group_means").name == case.name)')
    notebook.add('print("fresh", grader.debug("widest_gap").run() >= 0)\ngroup_means = wrong')
    notebook.add(BELOW).add('grader.check("widest_gap")  # below')
    notebook.add(EDITS_A_HELPER).add('os.utime("mine.py", (1, 1))')
    notebook.add('grader.check("group_means")  # stale')
    notebook.add('importlib.reload(mine)\ngrader.check("group_means")  # reloaded')
    cells = run_all(notebook, folder / "mini.ipynb").notebook.cells
    return lambda text: " ".join(
        json.dumps(next(cell for cell in cells if text in cell.source).outputs)
        .replace("\\n", " ")
        .split()
    )


def test_a_wrong_answer_stops_its_demo_and_not_run_all(shown):
    assert "most likely because of your group_means" in shown("plt.bar(")
    assert "ValueError" in shown("plt.bar(")
    assert "This cell stopped early" in shown("made_by_a_cell_that_stopped")
    assert "Wrote mini-upload.zip" in shown("grader.export()")


def test_a_failing_case_can_be_tried_by_hand(shown):
    assert "grader.debug(" in shown('check("group_means")')
    assert "mine [4. 8.] [2. 8.]" in shown("case.run()")


def test_debug_still_gives_a_case_once_the_answer_is_right(shown):
    assert "again True" in shown('"again"')
    assert "fresh True" in shown('"fresh"')


def test_a_check_says_in_words_what_failed(shown):
    said = shown('check("group_means")')
    assert "Failed" in said and "\\u001b" not in said and "text/html" not in said


def test_a_guess_stands_beside_the_result_as_text(shown):
    assert "Your guess: a <b>tenth</b> The result: a third" in shown('"a third"')
    assert "a &lt;b&gt;tenth&lt;/b&gt;" in shown('"a third"')


def test_advice_on_code_below_the_raise_and_on_an_edited_helper(shown):
    assert "below" in shown("# below")
    assert "You changed mine.py after it was imported" in shown("# stale")
    assert "You changed" not in shown("# reloaded")


def test_a_notebook_of_another_edition_is_told_so(shown):
    assert "start.py update" in shown("import matplotlib")
    assert "start.py update" in shown("grader.export()")


def test_the_students_own_error_still_stops_run_all(built, folder):
    notebook = add_below(built.stub("mini"), 'check("group_means")', "1 / 0", "code")
    with pytest.raises(CellExecutionError, match="ZeroDivisionError"):
        run_all(notebook, folder / "mini.ipynb")


def test_guesses_without_a_kernel(capsys):
    grader = Checker("mini")
    grader.guess("gap", " ")
    grader.reveal("gap", "a third")
    assert capsys.readouterr().out.splitlines()[1:] == [
        "Your guess: (you made none)",
        "The result: a third",
    ]
    assert "$5 &amp; $6" in Reveal("$5 & $6", "")._repr_html_()
