"""The embedder, stage by stage against direct computation."""

import gzip
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from shared.embeddings import cooccurrence, read_sentences, tokenize, train_embedding
from shared.embeddings.cooccurrence import count_pairs, encode
from shared.embeddings.factorize import factorize, ppmi

TEXTS = ["cat drinks milk", "dog drinks milk", "car burns fuel", "bus burns fuel"]
CORPUS = [text.split() for text in TEXTS] * 5


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("She said: 'No, 2 men-at-arms!'", ["she", "said", "no", "men", "at", "arms"]),
        ("\u201cCaf\u00e9\u201d\u2014CAFE\u0301", ["caf\u00e9", "caf\u00e9"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        (" \n", []),
    ],
)
def test_tokens_are_lower_case_runs_of_letters(text, tokens):
    assert tokenize(text) == tokens


def test_a_compressed_windows_file_is_read_line_by_line(tmp_path):
    path = tmp_path / "corpus.txt.gz"
    path.write_bytes(gzip.compress("One two\r\nthree\r\n".encode("utf-8-sig")))
    assert list(read_sentences(path)) == [["one", "two"], ["three"]]


def test_the_vocabulary_is_the_commonest_words_and_those_kept():
    corpus = encode([list("aaaabbbccdde")], max_words=2, min_count=2, keep={"d", "e"})
    assert corpus.words == ["a", "b", "d"]
    assert corpus.tokens.tolist() == [0] * 4 + [1] * 3 + [2] * 2


@given(
    st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=9), min_size=1, max_size=5),
    st.integers(1, 5),
    st.integers(1, 12),
)
def test_pairs_are_counted_within_sentences_whatever_the_chunk(sentences, window, chunk):
    expected = Counter(
        (first, second)
        for sentence in sentences
        for i, first in enumerate(sentence)
        for j, second in enumerate(sentence)
        if 0 < abs(i - j) <= window
    )
    corpus = encode(sentences, 10, 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cooccurrence, "_CHUNK", chunk)
        counts = count_pairs(corpus, window).toarray()
    assert counts.tolist() == [[expected[w, c] for c in corpus.words] for w in corpus.words]


@pytest.mark.parametrize(("smoothing", "shift"), [(1, 1), (0.75, 1), (0.5, 1.3)])
def test_ppmi_follows_its_formula(smoothing, shift):
    counts = np.random.default_rng(0).poisson(1.0, (6, 6))
    counts += counts.T
    contexts = counts.sum(axis=0) ** smoothing
    ratio = counts / counts.sum(axis=1, keepdims=True) / (contexts / contexts.sum())
    expected = np.log(np.maximum(ratio / shift, 1))
    assert ppmi(sparse.csr_matrix(counts), smoothing, shift).toarray() == pytest.approx(expected)


@pytest.mark.parametrize("used_rows", [700, 40, 5])
def test_the_iterative_svd_agrees_with_the_exact_one_at_any_rank(used_rows):
    generator = np.random.default_rng(0)
    dense = generator.random((700, 700)) * (generator.random((700, 700)) < 0.05)
    dense *= (np.arange(700) < used_rows)[:, None] / np.arange(1, 701)[:, None] ** 0.5
    left, values, _ = np.linalg.svd(dense)
    exact = left[:, :20] * values[:20]
    vectors = factorize(sparse.csr_matrix(dense), 20, 1.0, seed=0)
    assert vectors.shape == (700, min(20, used_rows))
    assert np.abs(vectors @ vectors.T - exact @ exact.T).max() < 1e-3


def test_words_with_the_same_company_get_the_same_vector():
    embedding = train_embedding(CORPUS)
    assert embedding.nearest("cat", 1) == ["dog"]
    assert embedding["cat"] @ embedding["bus"] == pytest.approx(0, abs=1e-9)


def test_the_order_of_sentences_and_the_progress_bar_change_nothing(capsys):
    shown = train_embedding(reversed(CORPUS), progress=True)
    assert "Trained" in capsys.readouterr().err
    assert shown.to_bytes() == train_embedding(CORPUS).to_bytes()


@pytest.mark.parametrize(
    "setting",
    [{"window": 1}, {"smoothing": 1}, {"shift": 2}, {"eigenvalue_weight": 0}, {"dimensions": 4}],
)
def test_every_setting_has_an_effect(setting):
    assert train_embedding(CORPUS, **setting).to_bytes() != train_embedding(CORPUS).to_bytes()


@pytest.mark.parametrize(
    ("sentences", "setting", "message"),
    [
        ([], {}, "needs two words"),
        ([["a"], ["b"]] * 5, {}, "share a sentence"),
        (CORPUS, {"shift": 1000}, "as often as chance"),
        (CORPUS, {"window": 0}, "window must be"),
        (CORPUS, {"smoothing": 2}, "smoothing must be"),
        (TEXTS, {}, "use tokenize"),
    ],
)
def test_what_cannot_be_trained_says_why(sentences, setting, message):
    with pytest.raises((ValueError, TypeError), match=message):
        train_embedding(sentences, **setting)
