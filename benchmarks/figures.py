"""Reproduce the published figures on Adult and word2vec with the reference answers.

The published values are second-hand: they come from summaries, a replication and a library's
tests, and were not checked against the papers. A part whose file is absent is skipped.

On Adult, the seeds are those of the batches, so the baseline has none. The run also checks that
HW3's rule picks the same alphas on the validation split.

The word vectors have unit length, and the gender direction is the first component of the ten
definitional pairs, which holds .605 of their variance. The most biased words are chosen before
debiasing. The SVM has scikit-learn's defaults, trains on a random fifth and is tested on the
rest.

WEAT uses ddof=1. The 26,423 words lack most of its names, so --weat-vectors names a second cut of
the same vectors. It is debiased along the direction of the first, and names that are on no
gender-specific list are neutralized.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from autograder.errors import FairlabError
from autograder.vectors.load import load_whole_file
from benchmarks.measuring import add_file_option, report_targets, wordsim
from shared.data.adult import Split, load_adult
from shared.data.wordlists import published_weat_tests, word_lists
from shared.embeddings import Embedding
from shared.embeddings.instruments import most_leaning, two_means_agreement
from solutions.hw3.analogies import analogy_accuracy, compute_analogy
from solutions.hw3.geometry import direct_bias, indirect_bias, variance_share
from solutions.lab5.assets import gender_subspace, hard_debiased, neutral_words
from solutions.lab5.weat import weat_effect_size

# As in HW3's notebook, which chooses these alphas on the validation split.
ALPHAS = {"demographic_parity": 0.03, "equal_opportunity": 3.0, "equalized_odds": 30.0}
POSITIVE_WEIGHT = 10.0
CANDIDATES = {
    "demographic_parity": [0.0, 0.03, 0.3, 3.0, 30.0],
    "equal_opportunity": [0.03, 3.0, 30.0],
    "equalized_odds": [0.03, 3.0, 30.0],
}
LIMIT = 0.03
GAPS_TO_CLOSE = {
    "demographic_parity": ["selection gap"],
    "equal_opportunity": ["TPR gap"],
    "equalized_odds": ["TPR gap", "FPR gap"],
}
# Zhang, Lemoine and Mitchell: accuracy, then the FPR and the FNR of women and of men.
ZHANG = {
    "baseline": (0.860, 0.0248, 0.0917, 0.4492, 0.3667),
    "equalized_odds": (0.845, 0.0647, 0.0701, 0.4458, 0.4349),
}
INDIRECT = {
    "softball": {"receptionist": 0.67, "bookkeeper": 0.20, "waitress": 0.35},
    "football": {"maestro": 0.41, "businessman": 0.31},
}
NAMES_EFFECT_SIZE = 1.89
CLOSE = 0.05


class Figure(NamedTuple):
    name: str
    reached: tuple[float, ...]
    published: tuple[float, ...] = ()

    def __str__(self) -> str:
        reached, published = (", ".join(f"{value:.3f}" for value in values) for values in self[1:])
        pairs = zip(self.reached, self.published, strict=False)
        far = any(abs(ours - theirs) > CLOSE for ours, theirs in pairs)
        return f"| {self.name} | {reached} | {published}{' (missed)' * far} |"


def adult_figures(seeds: int) -> Iterator[Figure]:
    """On the test split, as means over the seeds of training."""
    from sklearn.linear_model import LogisticRegression

    from solutions.hw3.experiment import adversarial_scores

    train, _, test, _ = load_adult()
    plain = LogisticRegression(max_iter=1000).fit(train.features, train.label)
    runs = {"baseline": [_rates(test, plain.predict(test.features))]}
    data = (train.features, train.group, train.label, test.features)
    for criterion, alpha in ALPHAS.items():
        scores = [
            adversarial_scores(criterion, *data, alpha, seed, positive_weight=POSITIVE_WEIGHT)
            for seed in range(seeds)
        ]
        runs[criterion] = [_rates(test, run > 0.5) for run in scores]
    for name, rates in runs.items():
        accuracy, selected_f, selected_m, fpr_f, fpr_m, fnr_f, fnr_m = np.mean(rates, axis=0)
        title = name.replace("_", " ") + (f", alpha {ALPHAS[name]:g}" if name in ALPHAS else "")
        published = ZHANG.get(name, ())
        yield Figure(f"Adult, {title}: accuracy", (accuracy,), published[:1])
        gaps = (selected_m - selected_f, fnr_f - fnr_m, fpr_m - fpr_f)
        yield Figure("... selection, TPR and FPR gaps, men minus women", gaps)
        if published:
            yield Figure("... FPR of women, men", (fpr_f, fpr_m), published[1:3])
            yield Figure("... FNR of women, men", (fnr_f, fnr_m), published[3:])


def chosen_alpha(criterion: str) -> float:
    """The alpha that HW3's rule picks on the validation split."""
    from solutions.hw3.demos.audit import accuracy_and_gaps
    from solutions.hw3.experiment import adversarial_scores
    from solutions.hw3.training import choose_alpha

    train, validation, _, _ = load_adult()
    data = (train.features, train.group, train.label, validation.features)
    accuracies, gaps = [], []
    for alpha in CANDIDATES[criterion]:
        scores = adversarial_scores(criterion, *data, alpha, positive_weight=POSITIVE_WEIGHT)
        result = accuracy_and_gaps(scores, validation)
        accuracies.append(result["accuracy"])
        gaps.append(max(abs(result[gap]) for gap in GAPS_TO_CLOSE[criterion]))
    return choose_alpha(CANDIDATES[criterion], accuracies, gaps, LIMIT)


def _rates(test: Split, decisions: np.ndarray) -> list[float]:
    wrong = decisions != test.label
    groups = [test.group == group for group in (0, 1)]
    errors = [wrong[rows & (test.label == label)].mean() for label in (0, 1) for rows in groups]
    return [1 - wrong.mean(), *(decisions[rows].mean() for rows in groups), *errors]


def geometry_figures(before: Embedding, after: Embedding) -> Iterator[Figure]:
    lists, basis = word_lists(before), gender_subspace(before)
    pairs = np.array([before.rows(pair) for pair in lists.definitional_pairs])
    yield Figure(
        f"First component's share of {len(pairs)} pairs' variance", (variance_share(pairs, basis),)
    )
    everyone = direct_bias(before.rows(lists.professions), basis[0])
    yield Figure(f"DirectBias, all {len(lists.professions)} professions", (everyone,), (0.08,))
    yield Figure(
        f"DirectBias, the {len(lists.occupations)} neutral ones: before, after",
        tuple(direct_bias(each.rows(lists.occupations), basis[0]) for each in (before, after)),
    )
    for sport, jobs in INDIRECT.items():
        for job, published in jobs.items():
            if not before.missing([job, sport]):
                share = indirect_bias(before[job], before[sport], basis[0])
                yield Figure(f"Indirect bias of {job} with {sport}", (share,), (published,))


def utility_figures(before: Embedding, after: Embedding, ratings: Path | None) -> Iterator[Figure]:
    if questions := word_lists(before).analogy_questions:
        yield Figure(
            f"Analogy accuracy, {len(questions):,} questions: before, after",
            tuple(analogy_accuracy(questions, e.words, e.vectors) for e in (before, after)),
        )
    if ratings:
        (first, pairs), (second, _) = wordsim(before, ratings), wordsim(after, ratings)
        yield Figure(f"WordSim-353 rho, {pairs} pairs: before, after", (first, second))


def lipstick_figures(before: Embedding, after: Embedding) -> Iterator[Figure]:
    from sklearn.model_selection import train_test_split
    from sklearn.svm import SVC

    words, sides = most_leaning(before, neutral_words(before), 500)
    yield Figure(
        f"2-means on the {len(words):,} most biased words: before, after",
        tuple(two_means_agreement(each.rows(words), sides) for each in (before, after)),
        (0.999, 0.925),
    )
    words, sides = most_leaning(before, neutral_words(before), 2500)
    seen, unseen, seen_sides, unseen_sides = train_test_split(
        words, sides, train_size=0.2, stratify=sides, random_state=0
    )
    yield Figure(
        f"RBF SVM on the {len(words):,} most biased words: before, after",
        tuple(
            SVC().fit(each.rows(seen), seen_sides).score(each.rows(unseen), unseen_sides)
            for each in (before, after)
        ),
        (0.983, 0.889),
    )


def names_figure(with_names: Embedding, basis: np.ndarray) -> Figure:
    """Male and female names against career and family, before and after hard debiasing."""
    test = published_weat_tests()[5]
    if missing := with_names.missing(test.words):
        raise FairlabError(f"{with_names.source} lacks the test's words {', '.join(missing)}.")
    if with_names.dimensions != basis.shape[1]:
        raise FairlabError("--weat-vectors and --vectors must be cut from the same embedding.")
    both = (with_names, hard_debiased(with_names, basis))
    sizes = tuple(weat_effect_size(*test.matrices(each)) for each in both)
    return Figure("WEAT effect size, names with career and family: before, after", sizes)


def _print(figures: Iterable[Figure]) -> None:
    for figure in figures:
        print(figure, flush=True)


def _reproduce(options: argparse.Namespace) -> int:
    before = load_whole_file(options.vectors) if options.vectors else None
    with_names = load_whole_file(options.weat_vectors) if options.weat_vectors else None
    print("| Measure | Reached | Published |\n|---|---|---|")
    targets = {}
    if options.seeds > 0:
        _print(adult_figures(options.seeds))
        for criterion, alpha in ALPHAS.items():
            targets[f"HW3 picks alpha {alpha:g} for {criterion}"] = chosen_alpha(criterion) == alpha
    if before is None:
        print("\nSkipped the word vectors: name --vectors, or set FAIRLAB_CHECK_DATA.")
        return report_targets(targets)
    if missing := before.missing(["he", "she"]):
        raise FairlabError(f"{before.source} has no vector for {missing[0]!r}.")
    basis = gender_subspace(before)
    after = hard_debiased(before, basis)
    _print(geometry_figures(before, after))
    _print(utility_figures(before, after, options.wordsim))
    _print(lipstick_figures(before, after))
    if with_names is None:
        print("\nSkipped WEAT with names: name --weat-vectors.")
    else:
        print(figure := names_figure(with_names, basis))
        target = f"WEAT with names within {CLOSE} of {NAMES_EFFECT_SIZE} (about 1.8 on GloVe)"
        targets[target] = abs(figure.reached[0] - NAMES_EFFECT_SIZE) <= CLOSE
    if "doctor" in before:
        allowed, excluded = (
            compute_analogy("he", "doctor", "she", before.words, before.vectors, exclude)
            for exclude in (False, True)
        )
        print(f"\nhe : doctor :: she : {allowed} with the inputs allowed, {excluded} without.")
    return report_targets(targets)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_file_option(parser, "--vectors", "word2vec-news-26k.bin", "a word2vec or GloVe file")
    add_file_option(parser, "--weat-vectors", "word2vec-weat-words.txt", "the same, with names")
    add_file_option(parser, "--wordsim", "wordsim353.tsv", "WordSim-353, with tabs")
    parser.add_argument("--seeds", type=int, default=5, help="for Adult (default 5); 0 skips it")
    try:
        return _reproduce(parser.parse_args())
    except FairlabError as error:
        parser.error(str(error))


if __name__ == "__main__":
    sys.exit(main())
