"""Infer from the toy worlds' probes which words carry a stereotype through augmentation."""

from autograder.units import Choice, Value

question = Value(
    "enough_to_survive",
    Choice(["a", "b", "c", "d"]),
    answer="b",
    points=2,
    explanation="After augmentation the probe is at chance in `swappable`, on average, and far "
    "above its floor in `context`. The belongings are all that `context` adds.",
)
