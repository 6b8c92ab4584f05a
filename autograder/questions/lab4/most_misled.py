"""How many of five methods biased labels mislead badly."""

from autograder.units import Choice, Value

question = Value(
    "most_misled",
    Choice(["a", "b", "c", "d", "e"]),
    answer="b",
    points=2,
    explanation=(
        "Only calibration's gap widens so much. It fits each group's scores to its recorded "
        "labels, so it copies their bias into group 1's scores."
    ),
)
