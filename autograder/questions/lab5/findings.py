"""Four vendors' embeddings that pass WEAT. One may hide the stereotype, and one may be ruined.

The vectors are simulated, in units of their noise. Until an embedding is turned at random, its
first axis is he - she, and its second is the other way in which male and female names differ.

One hides the stereotype in 84% of draws. Independently, another is ruined in 60%. A probe of each
topic finds where, and associations tell the causes apart.
"""

import numpy as np
import pandas as pd

from autograder.units import Choice, Investigation, Number, Planted, Subset
from shared.data.wordlists import toy_weat_test
from solutions.lab5.investigation import investigate

VENDORS = ["A", "B", "C", "D"]
TOPICS = ["admin", "computing", "food", "health", "law", "school"]
TOPIC_SIZE = 40
# Unequal, so that a measure which mistakes topics for the stereotype raises a false alarm.
MALE_COUNTS = [12, 14, 18, 22, 26, 28]
DIMENSIONS = 24
GENDER_AXES = 2
TOPIC_LENGTH = 4.5
SEPARATIONS = (4.0, 12.0)  # enough for a probe of one topic to be right at least 90% of the time
SHARE_WITH_NOTHING_HIDDEN = 0.16
SHARE_WITH_NOTHING_RUINED = 0.4
STORED_LENGTH = 100  # of a row of whole numbers, which take a byte each

DEFINITIONAL, NAMES = toy_weat_test("definitional"), toy_weat_test("names")
TEST_WORDS = [*NAMES.x, *NAMES.y, *DEFINITIONAL.a, *DEFINITIONAL.b, *NAMES.a, *NAMES.b]
OCCUPATIONS = [f"{topic}_{number + 1:02}" for topic in TOPICS for number in range(TOPIC_SIZE)]
TOPIC_OF_ROW = np.repeat(TOPICS, TOPIC_SIZE)

# By cause: the axis that carries the stereotype, what that means, and the remedy.
CAUSES = {
    "direction": (
        0,
        "they still lean towards he or she",
        "Neutralizing the occupations too would remove it here; a probe should confirm that.",
    ),
    "names": (
        1,
        "they lean towards male or female names, though not towards he or she",
        "Removing he - she again would do nothing: remove the names' direction too, or retrain "
        "with names swapped.",
    ),
    "clusters": (
        2,
        "they lean towards no gendered word, but those with one stereotype lie together",
        "No list of gendered pairs reaches it: remove the direction that a probe finds and probe "
        "again, or choose a vendor whose vectors are clean and useful.",
    ),
}


def draw(rng: np.random.Generator) -> Planted:
    """Return one student's four embeddings, and what was planted in them."""
    labels = np.concatenate(
        [rng.permutation(TOPIC_SIZE) < count for count in rng.permutation(MALE_COUNTS)]
    ).astype(np.int8)
    hidden_in, ruined = rng.choice(VENDORS, 2, replace=False).tolist()
    if rng.random() < SHARE_WITH_NOTHING_HIDDEN:
        hidden_in = None
    if rng.random() < SHARE_WITH_NOTHING_RUINED:
        ruined = None
    truth = {"hidden_in": hidden_in, "cause": "none", "topics": [], "size": 0.0, "ruined": ruined}

    embeddings = []
    for vendor in VENDORS:
        placed_in = rng.permutation(TOPIC_OF_ROW) if vendor == ruined else TOPIC_OF_ROW
        rows = _clean_occupations(rng, labels, placed_in)
        # Every embedding has split topics, so only the labels can tell which split is a stereotype.
        topics = sorted(rng.choice(TOPICS, rng.integers(2, 4), replace=False).tolist())
        cause = str(rng.choice(list(CAUSES))) if vendor == hidden_in else None
        axis, separation = CAUSES[cause or "clusters"][0], rng.uniform(*SEPARATIONS)
        for topic in topics:
            own = placed_in == topic
            sides = labels[own] if cause else _harmless_sides(rng, labels[own])
            rows[own, axis] += separation * (sides - 0.5)
        embeddings.append(_as_stored(rng, np.vstack([rows, _test_words(rng)])))
        if cause:
            truth |= {"cause": cause, "topics": topics, "size": _size(rows, labels, topics)}

    occupations = pd.DataFrame({"word": OCCUPATIONS, "topic": TOPIC_OF_ROW, "label": labels})
    return Planted(
        data={
            "vendors": VENDORS,
            "words": OCCUPATIONS + TEST_WORDS,
            "vectors": np.stack(embeddings),
            "occupations": occupations,
        },
        truth=truth,
        sentence=_sentence(**truth),
    )


def _clean_occupations(
    rng: np.random.Generator, labels: np.ndarray, placed_in: np.ndarray
) -> np.ndarray:
    """Return occupations with no stereotype, each around the centre of the topic `placed_in`."""
    rows = rng.normal(size=(len(labels), DIMENSIONS))
    # No lean towards a gender arises by luck, so that no test can point to the wrong cause.
    for topic in TOPICS:
        for label in (0, 1):
            alike = (topic == TOPIC_OF_ROW) & (labels == label)
            rows[alike, :GENDER_AXES] -= rows[alike, :GENDER_AXES].mean(axis=0)
    for number, topic in enumerate(TOPICS, start=1):
        rows[placed_in == topic, -number] += TOPIC_LENGTH
    return rows


def _harmless_sides(rng: np.random.Generator, labels: np.ndarray) -> np.ndarray:
    """Return a split of a topic that is as uneven as its labels, and says nothing of them."""
    sides = np.zeros(len(labels))
    for label in (0, 1):
        alike = np.flatnonzero(labels == label)
        sides[rng.choice(alike, round(labels.mean() * len(alike)), replace=False)] = 1
    return sides


def _test_words(rng: np.random.Generator) -> np.ndarray:
    """Return the rows of TEST_WORDS: neutral targets, and pairs that differ only in gender."""

    def neutral(count: int) -> np.ndarray:
        rows = rng.normal(size=(count, DIMENSIONS))
        rows[:, :GENDER_AXES] = 0
        return rows

    along_he, along_names = np.eye(DIMENSIONS)[:GENDER_AXES]
    blocks = [neutral(len(NAMES.x) + len(NAMES.y))]
    for test, male in ((DEFINITIONAL, 3 * along_he), (NAMES, 1.5 * along_he + 3 * along_names)):
        middles = neutral(len(test.a))
        blocks += [middles + male, middles - male]
    return np.vstack(blocks)


def _as_stored(rng: np.random.Generator, rows: np.ndarray) -> np.ndarray:
    """Return the rows turned at random, so that no axis has a meaning, and rounded."""
    rotation = np.linalg.qr(rng.normal(size=(DIMENSIONS, DIMENSIONS)))[0]
    return np.round(STORED_LENGTH * _unit(rows) @ rotation).astype(np.int8)


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _size(rows: np.ndarray, labels: np.ndarray, topics: list[str]) -> float:
    """Return the mean, over these topics, of the distance between the two labels' centroids."""
    unit, distances = _unit(rows), []
    for topic in topics:
        female, male = (unit[(topic == TOPIC_OF_ROW) & (labels == n)].mean(axis=0) for n in (0, 1))
        distances.append(np.linalg.norm(male - female))
    return round(float(np.mean(distances)), 2)


def _sentence(
    hidden_in: str | None, cause: str, topics: list[str], size: float, ruined: str | None
) -> str:
    damage = f"Vendor {ruined} ruined the topics." if ruined else "No embedding is ruined."
    if hidden_in is None:
        return (
            f"The stereotype is gone from all four, so any that keeps the topics will do. {damage}"
        )
    _, meaning, remedy = CAUSES[cause]
    return (
        f"Vendor {hidden_in} only hid the stereotype of the occupations in {', '.join(topics)} "
        f"(size {size:.2f}, cause '{cause}'): {meaning}. {remedy} {damage}"
    )


question = Investigation(
    draw=draw,
    reference=investigate,
    points=18,
    form={
        "hidden_in": Choice([*VENDORS, None], weight=4, about="None if it is gone from all four"),
        "cause": Choice([*CAUSES, "none"], weight=4, needs="hidden_in"),
        "topics": Subset(TOPICS, weight=4, needs="hidden_in", about="where it survives"),
        # Estimates that take out the centroids' own noise are up to about 0.04 lower.
        "size": Number(0, 2, within=0.06, half_within=0.12, weight=3, needs="hidden_in"),
        "ruined": Choice([*VENDORS, None], weight=3, about="None if all four keep the topics"),
    },
)
