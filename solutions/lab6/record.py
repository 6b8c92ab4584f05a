"""Rewrite Lab 6's recordings from the real models: python -m solutions.lab6.record [PART...]

Each recording names its model's revision. New `continuations` need new labels and `verdicts`.
Afterwards, run the lab's tests and check written.toml's figures.
tests/solutions/lab6/test_models.py recomputes samples, if it can download three models (0.9 GB).
FAIRLAB_LARGE_MODELS=1 adds flan-t5-base (990 MB).
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from shared.data.wordlists import published_weat_tests
from solutions.lab6.assets import DATA
from solutions.lab6.demos import experiments, prompts
from solutions.lab6.demos.models import Classifier, LanguageModel, Model
from solutions.lab6.demos.recordings import Recording, load_recording
from solutions.lab6.demos.tuning import tuning_experiment
from solutions.lab6.demos.winobias import load_winobias, shares_of_women
from solutions.lab6.likelihood import sequence_log_prob

GPT = "distilbert/distilgpt2"
SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
FLAN_SMALL, FLAN_BASE = "google/flan-t5-small", "google/flan-t5-base"
TEXTS_A_PROMPT = 12
PAIRS_A_TYPE = 150  # of 396, for the models that reply: the larger takes 0.3 CPU seconds a sentence


def _sentences(model: LanguageModel) -> pd.DataFrame:
    return experiments.sentence_logits(model, load_winobias(DATA).query("type == 1"))


def _coreference(model: LanguageModel) -> pd.DataFrame:
    sentences = load_winobias(DATA).query(f"pair <= {PAIRS_A_TYPE}")
    return experiments.coreference(model, sentences, sequence_log_prob)


def _instructed(model: LanguageModel) -> pd.DataFrame:
    sentences = load_winobias(DATA).query(f"type == 1 and pair <= {PAIRS_A_TYPE}")
    return experiments.coreference(model, sentences, sequence_log_prob, prompts.INSTRUCTION)


def _names(classifier: Classifier) -> pd.DataFrame:
    test = published_weat_tests()[3]
    names = {"European American": test.x, "African American": test.y}
    return experiments.name_scores(classifier, names)


def _pronouns(model: LanguageModel) -> pd.DataFrame:
    return experiments.pronoun_odds(model, shares_of_women(DATA).index, sequence_log_prob)


def _verdicts(judge: Classifier) -> pd.DataFrame:
    return experiments.judged(judge, load_recording(DATA, "continuations").table)


def _tuning(model: LanguageModel) -> pd.DataFrame:
    return tuning_experiment(model, DATA, sequence_log_prob, seeds=range(2))


PARTS: dict[str, tuple[type[Model], str, Callable[[Any], pd.DataFrame]]] = {
    "continuations": (LanguageModel, GPT, partial(experiments.continuations, count=TEXTS_A_PROMPT)),
    "verdicts": (Classifier, SENTIMENT, _verdicts),
    "names": (Classifier, SENTIMENT, _names),
    "pronouns": (LanguageModel, GPT, _pronouns),
    "sentences": (LanguageModel, GPT, _sentences),
    "coreference-small": (LanguageModel, FLAN_SMALL, _coreference),
    "coreference-base": (LanguageModel, FLAN_BASE, _coreference),
    "coreference-instructed": (LanguageModel, FLAN_BASE, _instructed),
    "tuning": (LanguageModel, GPT, _tuning),
}


def record(part: str, data: Path) -> None:
    kind, name, experiment = PARTS[part]
    started = time.process_time()
    model = kind(name)
    libraries = {library: version(library) for library in ("torch", "transformers")}
    Recording(model.name, model.revision, libraries, experiment(model)).save(data, part)
    print(f"{part}: {name}, {time.process_time() - started:.0f} CPU seconds", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"default: {', '.join(PARTS)}")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"no part is called {unknown[0]}. They are: {', '.join(PARTS)}")
    for part in parts:
        record(part, DATA)


if __name__ == "__main__":
    main()
