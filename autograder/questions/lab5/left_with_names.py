"""Read how much of WEAT with names survives hard debiasing in a toy world."""

from autograder.units import Choice, Value

question = Value(
    "left_with_names",
    Choice(["a", "b", "c", "d"]),
    answer="c",
    points=2,
    explanation="S loses only about a tenth: hard debiasing removes what lies along g, and the toy "
    "names differ mostly in other directions. The effect size hardly moves, since it divides by "
    "the associations' spread, which shrinks with them.",
)
