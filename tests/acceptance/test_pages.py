"""`fairlab build --pages`, and its pages in a browser."""

import nbformat
import pytest
from bs4 import BeautifulSoup

from autograder.errors import FairlabError
from autograder.site.unit_pages import handout_page, undrawn_formulas
from tests.support.accessibility import serious_violations
from tests.support.authoring import NOTEBOOK, Author
from tests.support.browser import needs_chromium, open_page, screenshot
from tests.support.course import ROOT, UNITS

DESCRIPTION = "Bars of mean pay for three teams."
WIDE_TABLE = "pd.DataFrame(np.ones((2, 12))).add_prefix('a_long_heading_')"
WIDE_FORMULA = " + ".join(f"x_{{{n}}}" for n in range(30))


@pytest.fixture(scope="module")
def author(tmp_path_factory):
    author = Author(tmp_path_factory.mktemp("course"))
    imports = "import numpy as np\nimport pandas as pd\nfrom shared.plots.display import show\n"
    author.edit(NOTEBOOK, "import numpy as np\n", imports)
    author.edit(NOTEBOOK, "plt.show()", f"show({DESCRIPTION!r})\n    display({WIDE_TABLE})")
    author.edit(NOTEBOOK, "Return that gap.", f"Return that gap.\n#\n# $${WIDE_FORMULA}$$")
    author.build_all("mini", "--pages")
    return author


def page_of(author, kind):
    return author.folder / f"dist/mini/mini-{kind}.html"


@pytest.mark.slow
def test_only_the_solution_has_answers_and_figures(author):
    handout, solution = (
        BeautifulSoup(page_of(author, kind).read_bytes(), "html.parser")
        for kind in ("handout", "solution")
    )
    assert [image["alt"] for image in solution.select("img")] == [DESCRIPTION]
    assert solution.select("table") and not handout.select("img, table")
    for secret in ("bincount", "Rubric"):
        assert secret in solution.text and secret not in handout.text
    assert "raise NotImplementedError" in handout.text
    for page in (handout, solution):
        assert page.select("math") and "$" not in page.main.text
        assert not page.select("script, link, [src]:not([src^='data:'])")
        assert all(page.find(id=link["href"][1:]) for link in page.select("nav a"))


@needs_chromium
@pytest.mark.slow
def test_the_pages_fit_a_phone_and_are_accessible(author):
    with open_page() as page:
        page.set_viewport_size({"width": 360, "height": 740})
        for kind, colours in [("handout", "light"), ("solution", "dark")]:
            page.emulate_media(color_scheme=colours)
            page.goto(page_of(author, kind).as_uri())
            page.get_by_text("Contents").click()
            screenshot(page, kind, full_page=True)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            assert serious_violations(page) == []


@pytest.mark.slow
def test_a_failing_solution_writes_nothing_and_no_page_outlives_its_notebook(author, tmp_path):
    other = Author(tmp_path)
    other.build()
    other.write("dist/mini/mini-handout.html", page_of(author, "handout").read_text("utf-8"))
    other.build()
    before = {path: path.read_bytes() for path in tmp_path.glob("dist/mini/*")}
    assert page_of(other, "handout") in before

    other.edit(NOTEBOOK, "plt.show()", "plt.shw()")
    with pytest.raises(FairlabError, match=r"AttributeError.*shw"):
        other.build_all("mini", "--pages")
    assert {path: path.read_bytes() for path in tmp_path.glob("dist/mini/*")} == before

    other.build()
    assert not page_of(other, "handout").exists()


@pytest.mark.parametrize("unit", UNITS)
def test_every_formula_of_a_bundled_handout_is_drawn(unit):
    stub = nbformat.read(ROOT / f"assignments/{unit}/{unit}.ipynb", 4)
    assert undrawn_formulas(stub) == []
    page = BeautifulSoup(handout_page(stub, unit, unit), "html.parser")
    assert page.select("math")
    assert not any("\\" in prose.text for prose in page.select(".markdown-cell p"))


def test_a_formula_that_cannot_be_drawn_is_named():
    cell = nbformat.v4.new_markdown_cell(r"Both $x^2$ and $\unheardof{x}$.")
    assert undrawn_formulas(nbformat.v4.new_notebook(cells=[cell])) == [r"$\unheardof{x}$"]
