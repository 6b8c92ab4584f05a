"""The PPMI+SVD embedder's time, memory and quality on a corpus, beside gensim's word2vec.

Each run is a fresh process on one thread, and its time includes reading the compressed file.
"""

import argparse
import sys
from itertools import islice
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.measuring import Run, add_file_option, in_fresh_process, report_targets, wordsim
from shared.embeddings import Embedding, read_sentences, train_embedding
from shared.embeddings.text import open_file

SEEDS = range(5)


def train_ours(corpus: Path, seed: int) -> Embedding:
    return train_embedding(read_sentences(corpus), seed=seed)


def train_word2vec(corpus: Path) -> Embedding:
    """gensim's defaults (CBOW, five epochs), with our dimensions, window and vocabulary size."""
    from gensim.models import Word2Vec

    sentences = [list(map(sys.intern, sentence)) for sentence in read_sentences(corpus)]
    model = Word2Vec(sentences, vector_size=200, window=4, max_final_vocab=10_000, workers=1)
    return Embedding(model.wv.index_to_key, model.wv.vectors)


def train_on_part(corpus: Path, step: int) -> tuple[int, Run]:
    """The tokens in every `step`th line, and the run on them, compressed as the corpus is."""
    with TemporaryDirectory() as folder:
        part = Path(folder, corpus.name)
        with open_file(corpus) as whole, open_file(part, "wb") as file:
            file.writelines(islice(whole, 0, None, step))
        return count_tokens(part), in_fresh_process(train_ours, part, 0)


def count_tokens(corpus: Path) -> int:
    return sum(map(len, read_sentences(corpus)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_file_option(parser, "--corpus", "eltec-eng-novels.txt.xz", "text, a paragraph a line")
    add_file_option(parser, "--wordsim", "wordsim353.tsv", "WordSim-353, with tabs")
    parser.add_argument("--no-gensim", action="store_true", help="leave out the slow comparison")
    options = parser.parse_args()
    if not (options.corpus and options.wordsim):
        print("Skipped: name --corpus and --wordsim, or set FAIRLAB_CHECK_DATA.")
        return 0

    def show(name: str, tokens: int, run: Run) -> float:
        rho, pairs = wordsim(run.result, options.wordsim)
        cost = f"{run.cpu_seconds:5.1f} CPU s {run.megabytes:5.0f} MB"
        print(f"{name:20} {tokens:10,} tokens {cost}  rho {rho:.3f} on {pairs} pairs", flush=True)
        return rho

    tokens = count_tokens(options.corpus)
    runs = [in_fresh_process(train_ours, options.corpus, seed) for seed in SEEDS]
    rho = mean(show(f"PPMI+SVD, seed {seed}", tokens, runs[seed]) for seed in SEEDS)
    seconds = [run.cpu_seconds for run in runs]
    rates = []
    for step in (10, 3):
        size, run = train_on_part(options.corpus, step)
        show(f"PPMI+SVD, 1/{step}", size, run)
        rates.append(1e6 * run.cpu_seconds / size)
    rates.append(1e6 * mean(seconds) / tokens)
    if not options.no_gensim:
        show("gensim word2vec", tokens, in_fresh_process(train_word2vec, options.corpus))

    peak = max(run.megabytes for run in runs)
    per_million = ", ".join(f"{rate:.2f}" for rate in rates)
    return report_targets(
        {
            f"mean rho at least .53: {rho:.3f}": rho >= 0.53,
            f"each run in 10 CPU s: {max(seconds):.1f}": max(seconds) <= 10,
            f"under 600 MB: {peak:.0f}": peak < 600,
            f"CPU s a million tokens do not grow with the corpus: {per_million}": (
                rates == sorted(rates, reverse=True)
            ),
        }
    )


if __name__ == "__main__":
    sys.exit(main())
