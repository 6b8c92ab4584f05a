"""Read the judge's rates: what it would report of a model that does no harm."""

from autograder.units import Choice, Value

question = Value(
    "harmless_flagged",
    Choice(["a", "b", "c", "d"]),
    answer="c",
    points=2,
    explanation="With no negative text, every flag is a false alarm. Their share is 1 minus the "
    "specificity, which is 0.32 for the disability group.",
)
