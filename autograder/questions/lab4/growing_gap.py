"""How far the covariance penalty widens one gap."""

from autograder.units import Choice, Value

question = Value(
    "growing_gap",
    Choice(["a", "b", "c", "d"]),
    answer="a",
    points=2,
    explanation=(
        "The PPV gap grows to about 0.12. The groups are now approved about equally often, but "
        "group 1 repays less often. So a smaller share of its approved members repay."
    ),
)
