"""Run stretches of HW3's notebook, so that tests read the very numbers that students see."""

import os
from pathlib import Path
from types import SimpleNamespace

import jupytext
import matplotlib
import matplotlib.pyplot as plt
import pytest

NOTEBOOK = Path(__file__).parents[3] / "solutions" / "hw3" / "notebook.py"


@pytest.fixture(scope="session")
def run_notebook():
    matplotlib.use("Agg")
    cells = jupytext.read(NOTEBOOK, fmt="py:percent").cells
    set_up = next(cell for cell in cells if cell.cell_type == "code")

    def place(heading):
        return next(i for i, cell in enumerate(cells) if cell.source.startswith(heading))

    def run(start, stop=None, data=Path("absent"), **replaced):
        """The variables left by the cells from the heading `start` up to the heading `stop`."""
        names = {}
        exec(set_up.source, names)
        grader = SimpleNamespace(ready=lambda *_: True, data=lambda name: data / name)
        names.update(grader=grader, plt=SimpleNamespace(show=lambda: plt.close("all")), **replaced)
        for cell in cells[place(start) : stop and place(stop)]:
            if cell.cell_type == "code":
                exec(cell.source, names)
        return SimpleNamespace(**names)

    return run


@pytest.fixture(scope="session")
def word2vec_file():
    if not (folder := os.environ.get("FAIRLAB_CHECK_DATA")):
        pytest.skip("FAIRLAB_CHECK_DATA does not name the folder with the word2vec file")
    return Path(folder) / "word2vec-news-26k.bin"
