"""How far the thresholds for parity lie from 0.5."""

from autograder.units import Choice, Value

question = Value(
    "threshold_moves",
    Choice(["a", "b", "c", "d"]),
    answer="b",
    points=2,
    explanation=(
        "The number of loans stays the same, and group 1 is the smaller group. "
        "So its approval rate has to move further than group 0's."
    ),
)
