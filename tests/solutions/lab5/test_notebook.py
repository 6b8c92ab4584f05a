"""The notebook's demos run on the built assets, with and without real vectors."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

from shared.data import toy_vocabulary as toy
from shared.data.wordlists import published_weat_tests
from shared.embeddings import Embedding
from shared.embeddings.specimens import load_specimens
from solutions.lab5.assets import build_assets, real_specimens

NOTEBOOK = Path(__file__).parents[3] / "solutions" / "lab5" / "notebook.py"


def some_vectors(words):
    return Embedding(words, np.random.default_rng(0).normal(size=(len(words), 12)), "random")


@pytest.fixture(scope="module")
def assets():
    tests = published_weat_tests()
    words = ["he", "she", *tests[0].words[1:], *tests[5].words, *map(str, range(1500))]
    return build_assets(some_vectors(list(dict.fromkeys(words))))


def run(assets, folder, monkeypatch):
    for name, content in assets.items():
        (folder / name).write_bytes(content)
    grader = SimpleNamespace(ready=lambda *_, data=None: True, data=lambda name: folder / name)
    monkeypatch.setattr("shared.desk.Checker", lambda unit: grader)
    plt.close("all")
    with matplotlib.rc_context():
        return runpy.run_path(str(NOTEBOOK))


def test_the_toy_assets_repeat_and_do_not_depend_on_the_vectors(assets):
    assert build_assets(None) == {"worlds.npz": assets["worlds.npz"]}


def test_real_vectors_are_cut_to_the_words_that_the_lab_reads(assets, tmp_path):
    (tmp_path / "real.npz").write_bytes(assets["real.npz"])
    before, after = load_specimens(tmp_path / "real.npz").values()
    assert before.embedding.words == after.embedding.words
    assert 1000 < len(before.embedding) < 1200
    assert after.embedding.rows(["career", "home"]) @ after.basis.T == pytest.approx(0, abs=1e-12)


def test_every_demo_runs_labels_its_axes_and_names_skipped_tests(
    assets, tmp_path, monkeypatch, capsys
):
    names = run(assets, tmp_path, monkeypatch)
    assert len(names["table"]) == 20
    figures = [plt.figure(number) for number in plt.get_fignums()]
    plt.close("all")
    assert len(figures) == 9
    for figure in figures:
        assert figure.axes[0].get_ylabel() and all(axes.get_xlabel() for axes in figure.axes)
    notes = [text.get_text() for figure in figures for axes in figure.axes for text in axes.texts]
    assert sum("every s(w) is 0" in note for note in notes) == 1
    printed = capsys.readouterr().out
    samples = printed[printed.index("descriptions (") : printed.index("control (")].split()
    assert {*samples} & {*toy.DESCRIPTIONS[0]} and {*samples} & {*toy.CONTEXT_WORDS[0]}
    assert "her/his" in printed
    assert "Shortened: 1. Flowers" in printed and "Skipped: 7. Math" in printed
    assert "Skipped: 6." not in printed


def test_vectors_with_next_to_no_words_are_refused_at_build_time():
    with pytest.raises(ValueError, match="needs 20 neutral words, but random has 1"):
        real_specimens(some_vectors(["he", "she", "nurse"]))
