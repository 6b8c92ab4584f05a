"""reweigh: its cases, known mistakes and other right answers."""

from collections import Counter

import numpy as np
from numpy.random import Generator

from autograder.questions.lab4 import checks
from autograder.questions.lab4.draws import Array, shuffled_groups
from autograder.units import Case, Kind, Property, Question
from solutions.lab4.preprocessing import reweigh


def _kind(name: str, sizes: dict[int, int], only_label: int | None = None) -> Kind:
    """Groups of these sizes, with unlike base rates. The last has `only_label`, if it is given."""

    def draw(rng: Generator) -> Case:
        group = np.array(list(sizes))[shuffled_groups(rng, list(sizes.values()))]
        label = np.zeros_like(group)
        base_rates = rng.permutation(np.linspace(0.2, 0.7, len(sizes)))
        for (number, size), base_rate in zip(sizes.items(), base_rates, strict=True):
            positives = np.clip(round(size * base_rate + rng.uniform(-1, 1)), 1, size - 1)
            label[group == number] = rng.permutation(size) < positives
        if only_label is not None:
            label[group == list(sizes)[-1]] = only_label
        return Case(group, label)

    return Kind(name, draw)


question = Question(
    answer=reweigh,
    points=6,
    public={
        "two groups": Case(np.array([0, 0, 0, 0, 0, 1, 1, 1]), np.array([1, 1, 1, 1, 0, 1, 0, 0])),
        "three groups, mixed up": Case(
            np.array([2, 0, 1, 0, 2, 1, 0, 2, 0]), np.array([0, 1, 0, 1, 1, 1, 0, 0, 1])
        ),
        "groups 1 and 4": Case(np.array([4, 1, 1, 4, 1]), np.array([1, 0, 1, 0, 0])),
        "a group with one label": Case(np.array([0, 0, 0, 1, 1]), np.array([1, 0, 1, 0, 0])),
    },
    hidden=[
        _kind("two groups of unequal size", {0: 23, 1: 11}),
        _kind("a rare group", {0: 5, 1: 62}),
        _kind("five groups", {0: 9, 1: 17, 2: 6, 3: 13, 4: 8}),
        _kind("group numbers with holes", {1: 10, 3: 7, 12: 14}),
        _kind("a group with no label 1", {0: 12, 2: 9, 1: 4}, only_label=0),
        _kind("a group with no label 0", {0: 13, 1: 4}, only_label=1),
    ],
    properties=[Property("it evens out the groups' base rates", checks.weighted_base_rates)],
    hint="Take one row. What share of all rows has its group, its label, and both?",
    equivalent={"2 * group -> 3 * group": "Any factor above 1 numbers the combinations apart."},
)


@question.wrong(
    "Your weights look like the reciprocals of the right ones. Should a combination of group and "
    "label that is too rare count for more, or for less?",
)
def inverts_the_ratio(group: Array, label: Array) -> Array:
    return 1 / reweigh(group, label)


def _for_groups(group: Array, label: Array, numbers: range, start: float) -> Array:
    return np.where(np.isin(group, numbers), reweigh(group, label), start)


_TWO_GROUPS = "Only groups 0 and 1 seem to get their weights. Which groups does the data hold?"


@question.wrong(_TWO_GROUPS)
def leaves_other_groups_at_zero(group: Array, label: Array) -> Array:
    return _for_groups(group, label, range(2), 0.0)


@question.wrong(_TWO_GROUPS)
def leaves_other_groups_at_one(group: Array, label: Array) -> Array:
    return _for_groups(group, label, range(2), 1.0)


@question.wrong(
    "You seem to treat every group but 0 as one group. How many groups can there be?",
)
def merges_the_other_groups(group: Array, label: Array) -> Array:
    return reweigh((group != 0).astype(int), label)


@question.wrong(
    "You seem to number the groups 0, 1, 2 and so on. What if they are called 1 and 4?",
)
def assumes_consecutive_groups(group: Array, label: Array) -> Array:
    return _for_groups(group, label, range(len(set(group))), 0.0)


@question.wrong(
    "Your weights are n times too large, as if counts stood in for shares. How many factors of n "
    "are above the line, and how many below?",
)
def uses_counts(group: Array, label: Array) -> Array:
    return reweigh(group, label) * len(group)


@question.wrong(
    "Your weights are n times too small. They need no rescaling: what does the formula give a row "
    "when group and label are independent already?",
)
def normalises_the_sum(group: Array, label: Array) -> Array:
    return reweigh(group, label) / len(group)


def _shares(group: Array, label: Array) -> tuple[Array, Array, Array]:
    """Each row's P(a), P(y) and P(a, y)."""
    same_group, same_label = group[:, None] == group, label[:, None] == label
    return same_group.mean(axis=1), same_label.mean(axis=1), (same_group & same_label).mean(axis=1)


@question.wrong(
    "You seem to divide by the label's share within the group. Of which rows is P(a, y) a share?",
)
def divides_by_the_conditional(group: Array, label: Array) -> Array:
    return reweigh(group, label) * _shares(group, label)[0]


@question.wrong(
    "You seem to use the share of label 1 on every row. What is P(y) on a row with label 0?",
)
def uses_the_positive_share_throughout(group: Array, label: Array) -> Array:
    of_group, _, of_both = _shares(group, label)
    return of_group * label.mean() / of_both


@question.wrong(
    "Your weights seem to be 1 / P(a, y), which makes all combinations equally heavy. Should "
    "reweighing change the groups' sizes, or the overall base rate?",
    misconception=True,
)
def balances_the_cells(group: Array, label: Array) -> Array:
    return 1 / _shares(group, label)[2]


@question.wrong(
    "Your weights seem to be cut down to whole numbers. What is the dtype of the array they go in?",
)
def stores_integers(group: Array, label: Array) -> Array:
    return reweigh(group, label).astype(int)


@question.wrong(
    "You seem to divide by zero when a group lacks a label. Does any row need that weight?",
)
def divides_by_an_empty_cell(group: Array, label: Array) -> Array:
    if len(set(zip(group, label, strict=True))) < 2 * len(set(group)):
        raise ZeroDivisionError
    return reweigh(group, label)


@question.wrong(
    "You seem to leave a group with only one label at weight 1. What does the formula give there?",
)
def skips_a_group_with_one_label(group: Array, label: Array) -> Array:
    of_group, _, of_both = _shares(group, label)
    return np.where(of_group == of_both, 1.0, reweigh(group, label))


@question.wrong(
    "You seem to rescale the weights to average 1, which shows when a group lacks a label. Does "
    "the formula have such a step?",
)
def rescales_to_mean_one(group: Array, label: Array) -> Array:
    weights = reweigh(group, label)
    return weights / weights.mean()


@question.right
def by_counters(group: Array, label: Array) -> list[float]:
    rows = list(zip(group, label, strict=True))
    groups, labels, cells = Counter(group), Counter(label), Counter(rows)
    return [groups[a] * labels[y] / (len(rows) * cells[a, y]) for a, y in rows]


@question.right
def by_table_in_float32(group: Array, label: Array) -> Array:
    joint = np.zeros((group.max() + 1, 2), dtype=np.float32)
    np.add.at(joint, (group, label), 1 / len(group))
    return (np.outer(joint.sum(axis=1), joint.sum(axis=0)) / (joint + 1e-8))[group, label]


@question.right
def cell_by_cell(group: Array, label: Array) -> Array:
    weights = np.zeros(len(group))
    for a in np.unique(group):
        for y in (0, 1):
            cell = (group == a) & (label == y)
            if cell.any():
                weights[cell] = np.mean(group == a) * np.mean(label == y) / cell.mean()
    return weights


@question.right
def by_pandas_groups(group: Array, label: Array) -> Array:
    import pandas as pd

    rows = pd.DataFrame({"a": group, "y": label, "one": 1})
    n_a, n_y, n_ay = (rows.groupby(by)["one"].transform("sum") for by in ("a", "y", ["a", "y"]))
    return (n_a * n_y / n_ay / len(rows)).to_numpy()
