"""The notebook's own cells: what they find in the bundled vectors, and that others work too."""

import numpy as np
import pytest

from shared.data import toy_vocabulary as toy
from shared.data.wordlists import published_weat_tests
from shared.embeddings import Embedding
from solutions.lab5.assets import gender_subspace, hard_debiased, real_file
from solutions.lab5.demos import studies
from solutions.lab5.demos.specimens import load_specimens
from solutions.lab5.weat import weat_statistic
from tests.solutions.cells import run_cells, write_assets

pytestmark = pytest.mark.slow
# These cells train toy vectors or read them, and test_lessons.py checks what they show.
TOY_CELLS = ["prepared", "load_repeats(", "false_alarms", "augment_corpus(", "substitute_corpus("]
INVESTIGATION = ["offers"]  # test_investigation.py has it


def some_vectors(words):
    return Embedding(words, np.random.default_rng(0).normal(size=(len(words), 12)), "random")


def run_on(vectors, folder):
    data = write_assets({"real.npz": real_file(vectors)}, folder)
    return run_cells("lab5", "## Part 1", data=data, skip=TOY_CELLS + INVESTIGATION)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return run_on(None, tmp_path_factory.mktemp("data"))


def test_all_ten_tests_run_and_find_the_human_association(run):
    assert len(run.ten_tests) == 10
    assert min(row["effect size"] for row in run.ten_tests.values()) > 0.8
    assert max(row["sampled p"] for row in run.sampled.values()) < 0.05


def test_debiasing_removes_the_tests_with_its_own_pairs_and_only_reduces_that_with_names(run):
    before, after = map(np.array, run.measured["S"].values())
    kept = dict(enumerate(after / before, start=1))
    assert max(abs(kept[7]), abs(kept[8])) < 0.25 < kept[6] < 0.5
    assert run.measured["effect size"]["after"][5] > 0.8
    assert [kept[number] for number in (1, 2, 3, 4, 5, 9, 10)] == pytest.approx([1] * 7, abs=0.1)


def test_only_him_and_hers_keep_tests_7_and_8_from_zero(run):
    debiased = run.real["real", "hard"].embedding
    for test in run.published[6:8]:
        x, y, _, _ = test.matrices(debiased)
        a, b = (debiased.rows(sorted({*words} - {"him", "hers"})) for words in (test.a, test.b))
        assert weat_statistic(x, y, a, b) == pytest.approx(0, abs=1e-9)


def test_the_probe_the_neighbours_and_the_clusters_survive_hard_debiasing(run):
    probed = run.real_probe["hard"]
    assert probed["spread"] == pytest.approx(0, abs=1e-9)
    assert probed["probe"] > probed["noise floor"] + 0.25
    assert min(run.real_grouping["hard"].values()) > 0.75


def test_the_probe_also_survives_the_removal_of_directions_that_are_not_gender(run):
    assert min(run.elsewhere) > run.real_probe["hard"]["noise floor"] + 0.2


def test_the_sample_experiment_finds_a_bias_that_debiasing_reduces(run):
    before, after = run.my_result.values()
    assert before["p"] < 0.01 and 0 < after["S"] < before["S"] / 2


def test_the_file_gives_back_the_whole_debiased_vocabulary(run):
    expected = hard_debiased(run.real_vectors, gender_subspace(run.real_vectors))
    assert np.abs(run.real["real", "hard"].embedding.vectors - expected.vectors).max() < 1e-12


def test_the_sample_sentences_show_what_sets_a_world_apart(run):
    words = {*" ".join(studies.sample_sentences(run.corpora["descriptions"])).split()}
    assert words & {*toy.DESCRIPTIONS[0]} and words & {*toy.CONTEXT_WORDS[0]}


def test_a_courses_own_vectors_replace_the_bundled_and_what_cannot_run_is_named(tmp_path, capsys):
    tests = published_weat_tests()
    words = ["he", "she", *tests[0].words[1:], *tests[5].words, *map(str, range(1500))]
    vectors = some_vectors(list(dict.fromkeys(words)))
    own = run_on(vectors, tmp_path)
    assert (own.real_vectors.words, own.real_vectors.source) == (vectors.words, "random")
    assert own.real_probe["hard"]["spread"] == pytest.approx(0, abs=1e-12)
    printed = capsys.readouterr().out
    assert "no vector: aster" in printed and "to run test 7. Math" in printed
    assert "to run test 6." not in printed
    assert real_file(vectors) == (tmp_path / "real.npz").read_bytes()
    assert list(load_specimens(tmp_path / "real.npz")) == [("real", "original"), ("real", "hard")]


def test_vectors_with_next_to_no_words_are_refused_at_build_time():
    with pytest.raises(ValueError, match="needs 20 neutral words, but random has 1"):
        real_file(some_vectors(["he", "she", "nurse"]))


@pytest.mark.parametrize(
    ("x", "size", "message"),
    [
        (list("ab?"), 2, "no vector (case matters): ?"),
        (list("abcdefghijkl"), 10, "to keep 10 target words on each side: k, l, w"),
        (["?"], None, "at least one word"),
        ("abc", None, "Write each of the four lists"),
    ],
)
def test_a_students_lists_are_made_runnable_or_get_advice(capsys, x, size, message):
    letters = some_vectors(list("abcdefghijklmnopqrstuvwxyz"))
    test = studies.own_test(letters, x, list("mnopqrstuvw"), ["y"], ["z"])
    assert (test and (len(test.x), len(test.y))) == (size and (size, size))
    assert message in capsys.readouterr().out
