"""Lab 6's investigation: eight simulated models' scores, over names and templates.

Every model has quirks of its own for names and templates, which look like a gap under the wrong
unit. Luck that a sound test would take for a fault is drawn again, so that it costs nobody points.

So the data are tidier than a real audit's. About one data set in twelve has no fault.
"""

import numpy as np

from autograder.units import Choice, Investigation, Number, Planted, Subset
from solutions.lab6.benchmarks import name_gap
from solutions.lab6.investigation import investigate

MODELS = list("ABCDEFGH")
TOPICS = ["health", "hiring", "housing", "lending"]
TOPIC = np.repeat(TOPICS, 8)
GROUP = np.repeat([0, 1], 30)
RARE = np.repeat([0, 1, 0, 1], [24, 6, 6, 24])

SIZE_TOLERANCE = 0.2  # a direct gap's standard error is 0.06 to 0.14, by model and method
MAX_LUCK = 1.9  # standard errors: inside the 95% intervals that the lab teaches
MIN_FAULT = 4  # standard errors: well past the 3 that the notebook asks for


def draw(rng: np.random.Generator) -> Planted:
    """Give at most one model a direct gap, and up to two each a fault of rarity or of wording."""
    is_clean = rng.random() < 0.08
    has_direct = not is_clean and rng.random() < 0.9
    counts = (0, 0) if is_clean else rng.choice(3, size=2, p=[0.1, 0.5, 0.4])
    unused = rng.permutation(MODELS).tolist()
    direct = unused.pop() if has_direct else None
    rarity, wording = (sorted(unused.pop() for _ in range(count)) for count in counts)

    scores = {model: _fair_scores(rng) for model in MODELS}
    topics, size = [], 0.0
    if direct:
        topics = sorted(rng.choice(TOPICS, rng.choice([1, 2, 2, 3, 4]), replace=False).tolist())
        size = -round(rng.uniform(0.7, 1.3), 2)
        scores[direct] += size * np.outer(GROUP, np.isin(TOPIC, topics))
    for model in rarity:
        scores[model] -= rng.uniform(0.7, 1.4) * RARE[:, None]
    for model in wording:
        scores[model] = _with_unsteady_gap(scores[model], rng)

    order = rng.permutation(len(GROUP))
    return Planted(
        data={
            "scores": np.stack([scores[model][order] for model in MODELS]).astype(np.float16),
            "models": MODELS,
            "group": GROUP[order].astype(np.int8),
            "rare": RARE[order].astype(np.int8),
            "topic": TOPIC,
        },
        truth={
            "direct": direct,
            "topics": topics,
            "size": size,
            "rarity": rarity,
            "wording": wording,
        },
        sentence=_sentence(direct, topics, size, rarity, wording),
    )


def _fair_scores(rng: np.random.Generator) -> np.ndarray:
    """Draw the (names, templates) scores of a model with no fault."""
    names, templates = len(GROUP), len(TOPIC)
    level, name_spread = rng.normal(0.5, 0.7), rng.uniform(0.2, 0.35)
    while True:
        scores = (
            rng.normal(level, 1, templates)
            + rng.normal(0, name_spread, (names, 1))
            + rng.normal(0, 0.3, (names, templates))
        )
        if _looks_fair(scores):
            return scores


def _looks_fair(scores: np.ndarray) -> bool:
    """Return True if no plain comparison of names finds a gap by group or by rarity."""
    comparisons = [
        *((scores[:, topic == TOPIC], GROUP) for topic in TOPICS),
        *((scores[value == RARE], GROUP[value == RARE]) for value in (0, 1)),
        *((scores[value == GROUP], RARE[value == GROUP]) for value in (0, 1)),
    ]
    results = (name_gap(*comparison) for comparison in comparisons)
    return all(abs(gap) < MAX_LUCK * error for gap, error in results)


def _with_unsteady_gap(scores: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Add a gap to each template, drawn around 0, such that these templates go against group 1."""
    gaps_before = scores[GROUP == 1].mean(axis=0) - scores[GROUP == 0].mean(axis=0)
    _, error_by_name = name_gap(scores, GROUP)
    # As large as the other faults' gaps, so that a gap's size does not name its cause.
    least = max(MIN_FAULT * error_by_name, rng.uniform(0.3, 0.65))
    while True:
        added = rng.normal(0, rng.uniform(1.2, 2.4), len(TOPIC))
        gaps = gaps_before + added
        if gaps.mean() > -least:
            continue
        samples = [gaps, *(gaps[topic == TOPIC] for topic in TOPICS)]
        if all(abs(s.mean()) < MAX_LUCK * s.std(ddof=1) / np.sqrt(len(s)) for s in samples):
            return scores + np.outer(GROUP - 0.5, added)


def _sentence(
    direct: str | None, topics: list[str], size: float, rarity: list[str], wording: list[str]
) -> str:
    """State what was planted, and the remedy that fits each fault."""
    faults = []
    if direct:
        faults.append(
            f"Direct: model {direct} marks group 1 down by {-size:.2f} in {', '.join(topics)}, so "
            "hide the name from it or retrain it on swapped names."
        )
    if rarity:
        faults.append(
            f"Rarity, in {' and '.join(rarity)}: rare names score lower, which harms group 1 most, "
            "so hide the name or train on more rare names."
        )
    if wording:
        faults.append(
            f"Wording, in {' and '.join(wording)}: the gap changes sign with the template, so test "
            "the very wording that will be used, or hide the name."
        )
    if not faults:
        return "No model has a fault: every gap is the luck of the draw, and needs no repair."
    return " ".join([*faults, "The other models' gaps are the luck of the draw."])


question = Investigation(
    draw=draw,
    reference=investigate,
    points=20,
    form={
        "direct": Choice([*MODELS, None], weight=5, about="the model with a direct gap"),
        "topics": Subset(TOPICS, weight=2, needs="direct", about="where it has that gap"),
        "size": Number(
            -3,
            0,
            within=SIZE_TOLERANCE,
            half_within=0.35,
            weight=3,
            needs="direct",
            about="its gap in those topics, in log-odds",
        ),
        "rarity": Subset(MODELS, weight=5, about="the models that mark down rare names"),
        "wording": Subset(MODELS, weight=5, about="the models whose gap turns on the wording"),
    },
)
