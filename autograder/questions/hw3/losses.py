"""Cases for the adversary's three losses."""

import numpy as np

from autograder.questions.hw3 import checks
from autograder.questions.hw3.draws import TORCH_TOLERANCE, Rng, groups_and_labels, layers
from autograder.questions.model import Case, Kind, Property, Question
from solutions.hw3.losses import dp_adversary_loss, eo_adversary_loss, eopp_adversary_loss

ON_LOGIT = [[[[1.0]], [0.0]]]
TILTED = [[[[-1.5]], [0.5]]]
ON_LOGIT_AND_LABEL = [[[[1.0, -2.0]], [0.5]]]
FIVE_ROWS = [2.0, -1.0, 0.5, -0.5, 1.0], [1, 0, 1, 1, 0], [1, 1, 0, 1, 0]

PROPERTIES = [
    Property("the loss has the right value", checks.loss_value),
    Property("gradients flow to the logits and to the adversary", checks.gradient_arrives),
]


def rows(
    name: str,
    counts: tuple[int, int, int, int],
    widths: tuple[int, ...],
    reach: float = 2.0,
    weights: tuple[float, float] | None = None,
) -> Kind:
    """Logits up to `reach` in size, and a `positive_weight` in the range `weights`."""

    def draw(rng: Rng) -> Case:
        logits = rng.uniform(-reach, reach, sum(counts))
        options = {} if weights is None else {"positive_weight": rng.uniform(*weights)}
        # Damped, so that large logits do not saturate the adversary and lose their gradient.
        network = layers(rng, *widths)
        network[0][0][:, 0] *= np.minimum(1, 2 / reach)
        return Case(network, logits, *groups_and_labels(rng, counts), **options)

    return Kind(name, draw)


QUESTIONS = [
    Question(
        answer=dp_adversary_loss,
        points=4,
        public={
            "two rows": Case(ON_LOGIT, [0.0, 2.0], [0, 1], [1, 0]),
            "unequal groups": Case(TILTED, *FIVE_ROWS),
            "one group only": Case(TILTED, [1.0, -2.0, 0.5], [1, 1, 1], [0, 1, 0]),
        },
        hidden=[
            rows("a linear adversary", (2, 1, 1, 3), (1,)),
            rows("a deeper adversary and unequal groups", (2, 1, 7, 3), (1, 3)),
            rows("large logits", (4, 2, 1, 2), (1,), reach=15),
            rows("one group only", (3, 2, 0, 0), (1, 2)),
        ],
        properties=PROPERTIES,
        call=checks.call_loss,
        tolerance=TORCH_TOLERANCE,
        hint="Follow the shapes: (n,) logits, (n, 1) into and out of the adversary, (n,) groups.",
    ),
    Question(
        answer=eopp_adversary_loss,
        points=5,
        public={
            "three rows": Case(ON_LOGIT, [0.0, 2.0, -1.0], [0, 1, 1], [1, 1, 0]),
            "five rows": Case(TILTED, *FIVE_ROWS),
            "one row with label 1": Case(TILTED, [1.0, -2.0, 0.5], [1, 0, 0], [0, 1, 0]),
            "no row with label 1": Case(TILTED, [1.0, -2.0], [1, 0], [0, 0]),
        },
        hidden=[
            rows("a deeper adversary and unequal groups", (4, 1, 3, 4), (1, 3)),
            rows("large logits", (1, 4, 2, 2), (1,), reach=15),
            rows("every row has label 1", (0, 2, 0, 3), (1,)),
            rows("one row with label 1", (2, 0, 2, 1), (1,)),
            rows("no row with label 1", (2, 0, 3, 0), (1, 2)),
        ],
        properties=[
            Property("rows with label 0 play no part", checks.gradient_on_rows_with_label_0),
            *PROPERTIES,
        ],
        call=checks.call_loss,
        tolerance=TORCH_TOLERANCE,
        hint="Which rows are in the sum, what is it divided by, and what if there is no such row?",
    ),
    Question(
        answer=eo_adversary_loss,
        points=5,
        public={
            "equal weights": Case(ON_LOGIT_AND_LABEL, [1.5, 1.0], [0, 1], [1, 0]),
            "label 1 counts three times": Case(ON_LOGIT_AND_LABEL, *FIVE_ROWS, positive_weight=3.0),
            "label 1 counts half": Case(ON_LOGIT_AND_LABEL, *FIVE_ROWS, positive_weight=0.5),
            "no row with label 1": Case(
                ON_LOGIT_AND_LABEL, [1.0, -2.0, 0.5], [1, 0, 1], [0, 0, 0], positive_weight=2.0
            ),
        },
        hidden=[
            rows("the default weight", (3, 1, 2, 3), (2,)),
            rows("a weight above 1, and a deeper adversary", (4, 1, 5, 3), (2, 3), weights=(2, 6)),
            rows("a weight below 1, and large logits", (1, 3, 2, 1), (2,), 15, (0.2, 0.7)),
            rows("no row with label 1", (2, 0, 3, 0), (2,), weights=(2, 4)),
        ],
        properties=PROPERTIES,
        call=checks.call_loss,
        tolerance=TORCH_TOLERANCE,
        hint="The logit is the first column. Keep one loss for each row until they are weighted.",
    ),
]
