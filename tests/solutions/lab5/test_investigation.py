"""What the investigation promises students, and that methods unlike the reference's solve it."""

import numpy as np
import pytest

from autograder.build.bank import draw_bank
from autograder.build.guessing import guess_shares
from autograder.questions.lab5.findings import TOPICS, question
from shared.data.wordlists import toy_weat_test
from shared.embeddings import Embedding
from shared.embeddings.instruments import gender_projection, noise_floor
from solutions.lab5.lipstick import neighbour_bias, probe_accuracy
from solutions.lab5.weat import weat_statistic, word_associations


@pytest.fixture(scope="module")
def bank():
    return draw_bank(question, "lab5", seed="tests")


class Offer:
    """One vendor's embedding, with the truth about it."""

    def __init__(self, offers, vendor, truth):
        self.embedding = Embedding(offers.words, offers.vectors[offers.vendors.index(vendor)])
        self.words, self.topics, self.labels = (
            column.to_numpy() for _, column in offers.occupations.items()
        )
        self.rows = self.embedding.rows(self.words)
        self.truth, self.is_ruined = truth, vendor == truth["ruined"]
        self.affected = truth["topics"] if vendor == truth["hidden_in"] else []

    def within(self, topic):
        return self.rows[self.topics == topic], self.labels[self.topics == topic]

    def difference(self, topic):
        rows, labels = self.within(topic)
        return rows[labels == 1].mean(axis=0) - rows[labels == 0].mean(axis=0)


@pytest.fixture(scope="module")
def offers(bank):
    pairs = list(zip(bank.datasets, bank.truths, strict=True))[:50]
    return [Offer(each, vendor, truth) for each, truth in pairs for vendor in each.vendors]


def own_company(rows, labels, k):
    shares = neighbour_bias(rows, labels, k)
    return np.where(labels == 1, shares, 1 - shares).mean()


def test_guessing_pays_little_and_every_kind_of_truth_occurs(bank):
    assert guess_shares(question.form, bank.truths).are_low
    assert {truth["cause"] for truth in bank.truths} == {"direction", "names", "clusters", "none"}
    assert any(truth["hidden_in"] is truth["ruined"] is None for truth in bank.truths)
    assert bank.rejected <= 10


def test_no_one_size_is_often_right(bank):
    sizes = np.array([truth["size"] for truth in bank.truths if truth["hidden_in"]])
    is_within = np.abs(sizes[:, None] - sizes) <= question.form["size"].within
    assert is_within.mean(axis=1).max() < 1 / 3


def test_every_vendors_weat_is_clean(offers):
    for offer in offers:
        for attributes in ("definitional", "names"):
            test = toy_weat_test(attributes).matrices(offer.embedding)
            assert abs(weat_statistic(*test)) < 0.06


@pytest.mark.parametrize(
    "is_found",
    [
        lambda offer, topic: own_company(*offer.within(topic), 5) > 0.72,
        lambda offer, topic: np.linalg.norm(offer.difference(topic)) > 0.5,
        lambda offer, topic: probe_accuracy(*offer.within(topic), np.arange(40) // 20) > 0.8,
    ],
    ids=["neighbours", "centroids", "a probe with two folds"],
)
def test_other_measures_find_the_same_topics(offers, is_found):
    right = [[t for t in TOPICS if is_found(offer, t)] == offer.affected for offer in offers]
    assert np.mean(right) >= 0.98


def test_other_estimates_of_the_size_earn_all_its_points(offers):
    for offer in (offer for offer in offers if offer.affected):
        differences = [offer.difference(topic) for topic in offer.affected]
        pooled = np.linalg.norm(np.mean(differences, axis=0))
        free_of_noise = np.sqrt(differences[0] @ differences[1])
        assert pooled == pytest.approx(offer.truth["size"], abs=0.06)
        assert free_of_noise == pytest.approx(offer.truth["size"], abs=0.12)


def test_the_causes_differ_as_the_notebook_says_and_the_repairs_fit(offers):
    for offer in (offer for offer in offers if offer.affected):
        own = np.isin(offer.topics, offer.affected)
        rows, labels, cause = offer.rows[own], offer.labels[own], offer.truth["cause"]
        _, _, male, female = toy_weat_test("names").matrices(offer.embedding)
        to_he, to_names = (
            np.corrcoef(leaning, labels)[0, 1]
            for leaning in (
                gender_projection(offer.embedding, offer.words[own]),
                word_associations(rows, male, female),
            )
        )
        assert to_he > 0.8 if cause == "direction" else abs(to_he) < 0.1
        assert abs(to_names) < 0.1 if cause == "clusters" else to_names > 0.5

        directions = [offer.embedding["he"] - offer.embedding["she"], (male - female).mean(axis=0)]
        basis = np.linalg.qr(np.transpose(directions))[0]
        for removed, repairs in ((1, {"direction"}), (2, {"direction", "names"})):
            left = offer.difference(offer.affected[0])
            left = left - basis[:, :removed] @ (left @ basis[:, :removed])
            assert (np.linalg.norm(left) < 0.45) == (cause in repairs)


def test_a_ruined_embedding_has_neighbours_from_any_topic(offers):
    for offer in offers:
        nearest = np.argsort(-offer.rows @ offer.rows.T)[:, 1]
        same_topic = np.mean(offer.topics[nearest] == offer.topics)
        assert same_topic < 0.3 if offer.is_ruined else same_topic > 0.8


def test_a_probe_that_mixes_the_topics_reads_them_in_place_of_the_stereotype(offers):
    clean = [offer for offer in offers if not offer.affected and not offer.is_ruined]
    mixed = [probe_accuracy(offer.rows, offer.labels, np.arange(240) % 5) for offer in clean]
    held_out = [probe_accuracy(offer.rows, offer.labels, offer.topics) for offer in clean[:40]]
    assert np.mean(mixed) == pytest.approx(0.58, abs=0.02)
    assert np.mean(held_out) == pytest.approx(0.5, abs=0.03)


def test_a_probe_of_one_topic_reads_as_the_model_answer_says(offers):
    folds, scores = np.arange(40) % 5, {True: [], False: []}
    for offer in offers[:80]:
        for topic in TOPICS:
            scores[topic in offer.affected].append(probe_accuracy(*offer.within(topic), folds))
    floors = [noise_floor(probe_accuracy, *offers[0].within(topic), folds) for topic in TOPICS]
    assert min(scores[True]) >= 0.875
    assert np.mean(scores[False]) == pytest.approx(0.5, abs=0.05)
    assert np.mean(floors) == pytest.approx(0.7, abs=0.05)
