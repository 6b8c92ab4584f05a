"""What every bundled notebook owes its reader: sources, times and rubrics that can be ticked."""

import math
import re

import jupytext
import pytest
import tomllib

from tests.solutions.cells import SOLUTIONS

UNITS = sorted(path.parent.name for path in SOLUTIONS.glob("*/notebook.py"))
pytestmark = pytest.mark.parametrize("unit", UNITS)
CITATION = re.compile(r"([A-Z][\w-]+)(?: et al\.(?:'s)?)?,? \(?((?:19|20)\d\d)\)")
LONGEST_SITTING = 180  # minutes


def prose(unit):
    cells = jupytext.read(SOLUTIONS / unit / "notebook.py", fmt="py:percent").cells
    return [cell.source for cell in cells if cell.cell_type == "markdown"]


def test_every_paper_that_is_cited_is_among_the_sources(unit):
    *body, sources = prose(unit)
    assert sources.startswith("## Sources")
    cited = set(CITATION.findall(" ".join(" ".join(body).split())))
    assert len(cited) >= 5
    for author, year in cited:
        assert re.search(rf"{author}.*\({year}\)", sources), (author, year)


def test_every_required_part_has_a_time_and_long_work_is_cut_into_sittings(unit):
    cells = prose(unit)
    parts = [cell for cell in cells if cell.startswith("## Part")]
    assert all("minutes.*" in cell or "optional" in cell.splitlines()[0] for cell in parts)
    text = "\n".join(cells)
    minutes = sum(map(int, re.findall(r"\*About (\d+) minutes\.\*", text)))
    assert 1 + text.count("A new sitting starts here") >= math.ceil(minutes / LONGEST_SITTING)


def test_every_written_question_allows_partial_credit(unit):
    questions = tomllib.loads((SOLUTIONS / unit / "written.toml").read_text(encoding="utf-8"))
    for name, question in questions.items():
        points = [line["points"] for line in question["rubric"]]
        assert max(points) <= min(2, sum(points) / 2), name
