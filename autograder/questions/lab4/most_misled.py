"""Which method biased labels mislead most."""

from autograder.units import Choice, Value

question = Value(
    "most_misled",
    Choice(["a", "b", "c", "d", "e"]),
    answer="d",
    points=2,
    explanation=(
        "Calibration fits each group's scores to its recorded labels, "
        "so it copies their bias into group 1's scores."
    ),
)
