"""What students do inside a notebook, and what each thing may cost them."""

from dataclasses import replace

import pytest

# The answers that these tests edit, those that call them, and one that needs torch.
EDITED = ["dp_adversary_loss", "bias_subspace", "direct_bias", "neutralize"]
EDITED += ["equalize", "hard_debias", "compute_analogy"]
RIGHT = """
def neutralize(v, b):
    rest = v - v @ b.T @ b
    return rest / np.linalg.norm(rest, axis=1, keepdims=True)
"""
WITH_EPSILON = RIGHT.replace("True)", "True).clip(EPS)")
WITH_HELPER = "def neutralize(v, b):\n    return unit(v - v @ b.T @ b)"
UNIT = "def unit(v):\n    return v / np.linalg.norm(v, axis=1, keepdims=True)"
WRONG = "def neutralize(v, b):\n    return v - v @ b.T @ b"
STUB = 'def neutralize(v, b):\n    """To do."""\n    raise NotImplementedError'


@pytest.fixture
def grade(graders):
    return replace(graders("hw3"), options={"only": EDITED, "locate": False})


@pytest.fixture
def work(built):
    return built.solution("hw3")


def prefix(cell, text):
    cell["source"] = f"{text}\n{cell['source']}"


def test_colab_lines_and_magics(grade, work):
    prefix(
        work.cell("import numpy as np"), "from google.colab import drive\n!pip install -q nothing"
    )
    prefix(work.answer("neutralize"), "%%time")
    prefix(work.answer("equalize"), "%matplotlib inline\n%load_ext autoreload\n!ls")
    prefix(work.answer("direct_bias"), "\n%%capture out\nnp.linalg.norm?")
    assert grade(work).is_full


def test_cells_in_any_order(grade, work):
    work.rewrite("neutralize", WITH_EPSILON).add("EPS = np.float64(1e-12)")
    work.cells.reverse()
    assert grade(work).is_full


def test_the_set_up_cells_are_deleted(grade, work):
    work.cells.remove(work.cell("def _set_up"))
    work.cells.remove(work.cell("import numpy as np"))
    assert grade(work).is_full


@pytest.mark.parametrize(
    ("first", "later", "lost"),
    [
        (WRONG, RIGHT, set()),
        (RIGHT, WRONG, {"neutralize"}),
        (RIGHT, STUB, set()),
        (WRONG, RIGHT.replace("neutralize", "second_try") + "\nneutralize = second_try", set()),
        (RIGHT, WRONG.replace("neutralize", "worse") + "\nneutralize = worse", {"neutralize"}),
        (WRONG, f"{UNIT}\nneutralize = lambda v, b: unit(v - v @ b.T @ b)", set()),
        (WRONG, "if True:" + RIGHT.replace("\n", "\n    "), set()),
    ],
)
def test_the_last_definition_counts(grade, work, first, later, lost):
    assert grade(work.rewrite("neutralize", first).add(later)).lost == lost


def test_names_reused_in_scratch_work(grade, work):
    work.rewrite("neutralize", f"EPS = 1e-12\n{WITH_EPSILON}")
    work.add("v = np.eye(3)[1:]; b = np.eye(3)[:1]\nneutralize = neutralize(v, b)")
    work.add("equalize = [1, 2]\ndirect_bias = np.mean(v)\nbias_subspace, _ = 1, 2")
    work.add("for hard_debias in range(3):\n    pass\ndel compute_analogy")
    work.add("np = 3\nopen = 3\nlen = 4\nF = 0.5\ntorch = None\nEPS = 100")
    assert grade(work).is_full


@pytest.mark.parametrize(
    ("cells", "files"),
    [
        ([UNIT], {}),
        (["from helpers import unit"], {"helpers.py": f"import numpy as np\n{UNIT}"}),
        (["from mine.tools import *"], {"mine/tools.py": f"import numpy as np\n{UNIT}"}),
        ([f"%%writefile tools.py\nimport numpy as np\n{UNIT}", "from tools import unit"], {}),
        (["from sklearn.preprocessing import normalize as unit"], {}),
        (["import functools", UNIT, "unit = functools.partial(unit)"], {}),
        (["class Tools:\n    " + UNIT.replace("\n", "\n    "), "unit = Tools.unit"], {}),
        (["OPTIONS = {}", "OPTIONS['axis'] = 1", UNIT.replace("axis=1", "**OPTIONS")], {}),
    ],
)
def test_helpers_of_the_students_own(grade, work, cells, files):
    work.rewrite("neutralize", WITH_HELPER)
    for cell in cells:
        work.add(cell)
    assert grade({"hw3.ipynb": work, **files}).is_full


def test_an_answer_in_a_module_is_lent_the_earlier_ones(grade, work):
    module = "import numpy as np\n" + WRONG + "\n" + work.answer("equalize")["source"]
    module += "\nfrom typing import Sequence\n" + work.answer("hard_debias")["source"]
    work.add("from mine import neutralize, hard_debias")
    assert grade({"hw3.ipynb": work, "mine.py": module}).lost == {"neutralize"}


def test_a_slow_demo_that_an_answer_only_names_is_not_run(grade, work):
    work.add("import time\nmodel = time.sleep(60)", at=3)
    assert grade(work.start_with("neutralize", "if vectors is None: print(model)")).is_full


def test_shell_lines_inside_a_block_and_plots_inside_an_answer(grade, work):
    work.add("if True:\n    !pip install nothing\n    from numpy.linalg import norm")
    work.add("import matplotlib.pyplot as plt", at=3)
    work.start_with("equalize", "%time print(norm(basis))\nprint(norm(basis))")
    assert grade(work.start_with("direct_bias", "plt.plot(direction); plt.close()")).is_full


def test_scratch_work_costs_nothing(grade, work):
    for scratch in [
        "while True: pass",
        "name = input()",
        "import sys; sys.exit(1)",
        "import os; os.kill(os.getpid(), 9)",
        "os.chdir('/')",
        "torch.set_grad_enabled(False); torch.set_default_dtype(torch.half)",
        "np.seterr(all='raise')",
        "def broken(:\n  pass",
        "for _ in range(200): print('x' * 10**6)",
        "big = np.ones((10**6, 10**6))",
        "x = " + "(" * 500 + ")" * 500,
        "\0",
    ]:
        work.add(scratch, at=work.number(work.answer("equalize")))
    work.answer("equalize")["source"] += "\n\nprint(equalize(\n"
    work.answer("neutralize")["source"] += "\n\nwhile True:\n    neutralize(input(), 0)"
    assert grade(work).is_full


@pytest.mark.parametrize(
    ("statement", "told"),
    [
        ("while True: pass", "time limit of 3 seconds"),
        ("import sys; sys.exit()", "SystemExit"),
        ("import os; os._exit(0)", "exited the Python process"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("hoard = [np.ones(10**7) for _ in range(10**4)]", "memory limit of 350 MB"),
        ("input()", "EOFError"),
        ("return neutralize(vectors, basis)", "RecursionError"),
        ("import gensim", "No module named 'gensim'"),
    ],
)
def test_an_answer_that_stops_costs_its_own_question(grade, work, statement, told):
    graded = grade(work.start_with("neutralize", statement))
    assert graded.lost == {"neutralize"}
    assert graded.scored["neutralize"]["score"] == 0
    assert told in graded.shown


def test_a_syntax_error_is_shown_with_its_cell(grade, work):
    number = work.number(work.answer("neutralize"))
    graded = grade(work.rewrite("neutralize", "def neutralize(v, b)\n    return v"))
    assert graded.lost == {"neutralize"}
    assert f"cell {number}, line 1" in graded.shown
    assert "SyntaxError" in graded.shown


@pytest.mark.parametrize("kind", ["markdown", "raw"])
def test_an_answer_turned_into_text_is_named(grade, work, kind):
    cell = work.answer("neutralize")
    cell["cell_type"] = kind
    graded = grade(work)
    assert graded.lost == {"neutralize"}
    assert f"cell {work.number(cell)}, which is a {kind.capitalize()} cell" in graded.shown


def test_a_traceback_has_the_students_line_and_cell(grade, work):
    number = work.number(work.answer("neutralize"))
    graded = grade(work.rewrite("neutralize", "def neutralize(v, b):\n    return v @ v @ v"))
    assert f"cell {number}, line 2, in neutralize" in graded.shown
    assert "return v @ v @ v" in graded.shown


def test_a_wrong_answer_is_named_and_costs_its_own_question(grade, work):
    graded = grade(work.rewrite("neutralize", WRONG))
    mistake = graded.scored["neutralize"]["extra_data"]["mistake"]
    feedback = {m.name: m.feedback for m in grade.grading.cases("neutralize").mistakes}
    assert graded.lost == {"neutralize"}
    assert feedback[mistake] in " ".join(graded.shown.split())
    assert "It calls your neutralize" in graded.shown
    assert graded.scored["neutralize"]["visibility"] == "after_published"


def test_long_text_is_cut_and_stays_text(grade, work):
    graded = grade(
        work.start_with("neutralize", "raise ValueError('<b>\\0\\x1b[2J\\ud800' * 10**4)")
    )
    assert all(len(test["output"]) < 4100 for test in graded.raw["tests"])
    assert all(test["output_format"] == "text" for test in graded.raw["tests"])
    assert "ValueError: <b>" in graded.shown
    assert not {"\0", "\x1b", "\ud800"} & set(graded.shown)


def test_endless_answers_leave_time_for_the_last(graders, built):
    work = built.solution("lab5")
    endless = {"word_associations", "swap_gender"}
    for name in endless:
        work.start_with(name, "import time; time.sleep(600)")
    for name in set(graders("lab5").grading.answers) - endless - {"neighbour_bias"}:
        work.rewrite(name, "")
    graded = graders("lab5")(work, budget=8)
    assert set(graded.scored) - graded.lost == {"neighbour_bias", *graders("lab5").grading.values}
    assert "time limit of 30 seconds" not in graded.shown
