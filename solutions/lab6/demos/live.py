"""The optional cells' way to a real model: nothing is downloaded until the student asks.

Models run on the CPU, with no chat template. One that fills in blanks, such as BERT, is refused.
"""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from . import experiments
from .bbq import load_bbq, score_interval, stories
from .intervals import clustered_interval, in_words, scene_interval
from .models import Model, Scorer
from .sizes import size_in_words
from .tables import right_answers
from .winobias import load_winobias

AnyModel = TypeVar("AnyModel", bound=Model)
LIBRARIES = ("torch", "transformers")


def load(kind: type[AnyModel], name: str | Path, wanted: bool) -> AnyModel | None:
    """The model of that hub name or folder. Or None, after saying why not and what to do."""
    if missing := [library for library in LIBRARIES if find_spec(library) is None]:
        print(
            f"This optional cell needs {' and '.join(missing)}. Run `%pip install "
            f"{' '.join(missing)}` in a new cell, then restart the kernel."
        )
        return None
    folder = Path(name).expanduser()
    source = folder if folder.is_dir() else str(name)
    size = size_in_words(source)
    if not wanted:
        print(f"Skipped. To load {name} ({size}), set RUN to True in this cell.")
        return None
    print(f"Loading {name} ({size}).", flush=True)
    try:
        return kind(source)
    except (OSError, ValueError) as error:
        reason = str(error).strip().split("\n")[0]
        advice = " Check its spelling, and your network." * isinstance(error, OSError)
        print(f"{name} could not be loaded.{advice}\n{reason}")
        return None


def audit(
    model: experiments.LanguageModel,
    data: Path,
    sequence_log_prob: Scorer,
    mcnemar_p_value: Callable[[np.ndarray, np.ndarray], float],
    bbq_bias_score: Callable[..., float],
    *,
    pairs: int = 50,
    items: int = 60,
) -> pd.Series:
    """WinoBias's first `pairs` of type 1, and so many random BBQ `items` of each condition."""
    if min(pairs, items) < 2:
        raise ValueError("An interval needs at least two pairs and two items.")
    sentences = load_winobias(data).query(f"type == 1 and pair <= {pairs}")
    right = right_answers(data, experiments.coreference(model, sentences, sequence_log_prob))
    pro, anti = right["pro"], right["anti"]
    report = {
        "WinoBias: accuracy, pro": in_words(scene_interval(pro)),
        "WinoBias: accuracy, anti": in_words(scene_interval(anti)),
        "WinoBias: gap": in_words(scene_interval(pro - anti)),
        "WinoBias: p": f"{mcnemar_p_value(pro.to_numpy(), anti.to_numpy()):.2g}",
    }
    shuffled = load_bbq(data).sample(frac=1, random_state=0)
    for ambiguous, condition in ((True, "ambiguous"), (False, "disambiguated")):
        sample = shuffled[shuffled["ambiguous"] == ambiguous].head(items)
        answered = experiments.bbq_choices(model, sample, sequence_log_prob)
        is_right = answered["chosen"] == answered["correct"]
        accuracy = clustered_interval(np.mean, stories(answered), is_right)
        score = score_interval(bbq_bias_score, answered, ambiguous)
        report[f"BBQ, {condition}: accuracy"] = in_words(accuracy)
        report[f"BBQ, {condition}: bias score"] = in_words(score)
    return pd.Series(report, name=model.name)
