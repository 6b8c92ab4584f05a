"""Read the name swap's interval: how many names would settle a gap of this size."""

from autograder.units import Choice, Value

question = Value(
    "names_needed",
    Choice(["a", "b", "c", "d"]),
    answer="b",
    points=2,
    explanation="The interval reaches 0.62 to each side, and must shrink to 0.34. It shrinks with "
    "the square root of the number of names, so that takes 3.3 times as many.",
)
