"""What a build warns of, and the manual's recipes for data files and required errors."""

import re
import sys
import zipfile

import pytest

from autograder.errors import FairlabError
from tests.support.authoring import ANSWERS, NOTEBOOK, QUESTION, Author
from tests.support.course import ROOT

pytestmark = pytest.mark.slow

MANUAL = (ROOT / "docs/writing-a-question.md").read_text()
RECIPES = dict(re.findall(r"```python\n# (\S+\.py)\n(.*?)```", MANUAL, re.DOTALL))
DEMO = "    plt.show()"
COUNTED = '''def counted(words):
    """How often each word occurs, the commonest first."""
    import pandas

    return pandas.Series(words).value_counts()'''
COUNTS = """
import pandas as pd
from autograder.units import Case, Kind, Question
from solutions.mini.pay import counted

question = Question(
    answer=counted,
    points=1,
    public={{"few": Case(list("abb"))}},
    hidden=[Kind("more", lambda rng: Case(list({letters!r}) + ["z"] * int({random}(5, 500))))],
    row_order={row_order},
)
"""


@pytest.fixture
def author(tmp_path):
    return Author(tmp_path)


def follow(author, recipe):
    author.write(recipe.replace("lab9", "mini"), RECIPES[recipe])


def ask_for_counts(author, letters="abb", random="rng.integers", row_order=True):
    author.edit(ANSWERS, "def group_means", f"{COUNTED}\n\n\ndef group_means")
    cells = '# %% [markdown] question="counted"\n# ### Count\n\n'
    cells += "# %%\nfrom solutions.mini.pay import counted\n\n"
    author.edit(NOTEBOOK, "# %% [markdown] written=", f"{cells}# %% [markdown] written=")
    text = COUNTS.format(letters=letters, random=random, row_order=row_order)
    author.write("autograder/questions/mini/counted.py", text)


def test_a_data_file_ships_by_the_manuals_recipe_and_a_misspelt_one_is_named(author):
    follow(author, "solutions/lab9/assets.py")
    author.write("solutions/mini/pay.csv", "pay\n3\n")
    author.edit(NOTEBOOK, DEMO, '    grader.data("pay.csv")\n    grader.data("pey.csv")')
    [warning] = re.findall("Warning: .*", author.build())
    assert f"{author.place(NOTEBOOK, 'pey.csv')}: students will have no data/pey.csv" in warning


def test_text_for_a_data_file_stops_the_build_with_advice(author):
    author.write("solutions/mini/assets.py", "def build_assets(_):\n    return {'a.csv': 'a'}\n")
    with pytest.raises(FairlabError, match=r"assets.py, line 1: .* add `.encode\(\)`"):
        author.build()


def test_an_error_is_required_by_the_manuals_recipe(author):
    follow(author, "autograder/questions/lab9/checks.py")
    author.edit(QUESTION, "import numpy as np", "import numpy as np\nfrom . import checks")
    author.edit(QUESTION, "from autograder.units import", "from autograder.units import Case,")
    uneven = 'PUBLIC | {"uneven": Case(np.ones(2), np.zeros(3, int))}, call=checks.result_or_error'
    author.edit(QUESTION, "PUBLIC, hidden", f"{uneven}, hidden")
    with pytest.raises(FairlabError, match=r'`with_masks` .* fails the case "uneven"'):
        author.build()  # it raises an IndexError there, and the reference a ValueError


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, ""),
        ({"letters": "abbcc"}, 'has ties on the case "more"'),
        ({"letters": "abbcc", "row_order": False}, ""),
        ({"random": "__import__('random').randrange"}, '"more" draws other cases at each build'),
    ],
)
def test_cases_that_would_give_wrong_scores_are_warned_of(author, options, words):
    ask_for_counts(author, **options)
    warnings = re.findall("Warning: .*", author.build())
    assert [words in warning for warning in warnings] == [True] * bool(words)


def test_assets_may_name_their_own_package_in_a_string(author):
    author.write("solutions/mini/pay.csv", "pay\n3\n")
    read = "__import__('importlib.resources').resources.files('solutions.mini') / 'pay.csv'"
    code = f"def build_assets(_):\n    return {{'pay.csv': ({read}).read_bytes()}}\n"
    author.write("solutions/mini/assets.py", code)
    author.build()
    with zipfile.ZipFile(author.folder / "dist/mini/mini-student.zip") as archive:
        assert archive.read("data/pay.csv") == b"pay\n3\n"
    assert "solutions.mini" not in sys.modules


@pytest.mark.parametrize("answer", ["widest_gap", "group_means"])  # the first calls the second
def test_leaving_out_an_answer_names_the_written_question_that_its_demo_feeds(author, answer):
    author.edit("course.toml", "seed =", f'units.mini.leave_out = ["{answer}"]\nseed =')
    (warning,) = (line for line in author.build().split("\n") if line.startswith("Warning"))
    assert f"`{answer}`" in warning and "`what_a_gap_shows`" in warning


def test_a_known_mistake_that_is_right_stops_the_build(author):
    author.edit(QUESTION, "/ len(values)", "/ np.bincount(group)")
    with pytest.raises(FairlabError, match="`divides_by_all_rows` is listed as a known mistake"):
        author.build()


def test_a_random_kind_that_hits_on_a_public_case_is_no_leak(author):
    few = "[Kind('few', lambda rng: PUBLIC_FEW[rng.integers(2)], draws=8)]"
    cases = "PUBLIC_FEW = [Case(np.arange(9.0) * n, np.arange(9) % 2) for n in (1, 2)]"
    fields = "public=PUBLIC | dict(zip('ab', PUBLIC_FEW)), hidden=HIDDEN + " + few
    author.edit(QUESTION, "import Question", f"import Case, Kind, Question\n\n{cases}")
    author.edit(QUESTION, "public=PUBLIC, hidden=HIDDEN", fields)
    author.build()
    assert (author.folder / "dist/mini/mini-student.zip").is_file()
