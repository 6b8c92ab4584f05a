"""Which gap the covariance penalty widens."""

from autograder.units import Choice, Value

question = Value(
    "growing_gap",
    Choice(["approval", "TPR", "FPR", "PPV", "none"]),
    answer="PPV",
    points=2,
    explanation=(
        "The groups are now approved about equally often, but group 1 repays less often. "
        "So a smaller share of its approved members repay."
    ),
)
