"""Read the exposure of a longer list."""

from autograder.units import Choice, Value

question = Value(
    "longer_list",
    Choice(["a", "b", "c", "d"]),
    answer="b",
    points=2,
    explanation=(
        "A longer list reaches the middle of the scores, where the groups overlap most. The gap "
        "narrows but stays, since group 0 still fills more places, and the best ones."
    ),
)
