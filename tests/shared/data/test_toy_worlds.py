"""The toy corpora hold what is said to be planted in them, and the word lists fit."""

import numpy as np
import pytest

from shared.data import toy_vocabulary as toy
from shared.data.toy_corpus import WORLDS, toy_corpus, toy_embedding
from shared.data.wordlists import (
    WeatTest,
    published_weat_tests,
    published_word_lists,
    toy_word_lists,
    word_lists,
)
from shared.embeddings import Embedding


def test_each_topic_is_balanced():
    for jobs in toy.TOPICS.values():
        shares = np.sort(list(jobs.values()))
        assert shares + shares[::-1] == pytest.approx(1, abs=1e-9)


def test_a_corpus_follows_its_seed():
    assert toy_corpus("context", 3) == toy_corpus("context", 3) != toy_corpus("context", 4)
    with pytest.raises(ValueError, match="Choose from swappable"):
        toy_corpus("W1")


@pytest.mark.parametrize("world", WORLDS)
def test_a_world_has_its_own_carriers_of_gender_and_its_planted_shares(world):
    corpus = [set(sentence) for sentence in toy_corpus(world)]
    words = set().union(*corpus)
    assert ("beard" in words) == (world in ("context", "descriptions"))
    assert ("gentle" in words) == (world == "descriptions")
    female, male = map(set, zip(*toy.WORD_PAIRS, *toy.NAME_PAIRS, strict=True))
    for job, planted in toy.MALE_SHARE.items():
        men = [bool(found & male) for found in corpus if job in found and found & (female | male)]
        assert np.mean(men) == pytest.approx(0.5 if world == "control" else planted, abs=0.11)


def test_a_toy_embedding_has_every_word_of_the_toy_lists():
    assert word_lists(toy_embedding()) == toy_word_lists()


def test_the_published_lists_are_whole():
    lists = published_word_lists()
    assert (len(lists.definitional_pairs), len(lists.professions)) == (10, 320)
    assert (len(lists.occupations), len(lists.analogy_questions)) == (303, 19_544)
    assert {"Mary", "John"} <= set(lists.specific_words)
    sizes = [(len(test.x), len(test.y)) for test in published_weat_tests()]
    assert sizes == [(size, size) for size in (25, 25, 32, 16, 16, 8, 8, 8, 6, 8)]


def test_lower_case_vectors_get_lower_case_lists_with_no_word_in_two_sets():
    lists = word_lists(Embedding(["mary", "john", "dad", "mom", "she", "nurse"], np.eye(6)))
    assert lists.definitional_pairs == [("mary", "john")]
    assert (lists.equality_sets, lists.occupations) == ([("dad", "mom")], ["nurse"])


def test_an_association_test_is_cut_to_equal_targets_or_skipped():
    test = WeatTest("letters", list("abcd"), list("efgh"), list("ij"), list("kl"))
    shortened = test.known_to(Embedding("abcdefikl", np.eye(9)))
    assert shortened == WeatTest("letters", ["a", "b"], ["e", "f"], ["i"], ["k", "l"])
    assert test.known_to(Embedding("abcdeijkl", np.eye(9))) is None
