"""A diagram of the game between the predictor and its adversary."""

from typing import Any

from shared.plots.display import show
from shared.plots.style import COLOURS, GREY

BLUE, ORANGE = COLOURS[0], COLOURS[3]
# Each box's text, place and colour. The two players are the filled ones.
BOXES = {
    "features": ("features $x$", (0.07, 0.62), GREY),
    "predictor": ("PREDICTOR\nweights $W$", (0.26, 0.62), BLUE),
    "logit": ("logit $z$", (0.45, 0.62), GREY),
    "adversary": ("ADVERSARY\nweights $U$", (0.64, 0.62), ORANGE),
    "its loss": ("loss $L_A$: how badly\nit guesses the\ngroup $a$", (0.89, 0.62), ORANGE),
    "task loss": ("loss $L_P$: how badly $z$\npredicts the label $y$", (0.45, 0.16), BLUE),
}
FORWARD = [
    ("features", "predictor"),
    ("predictor", "logit"),
    ("logit", "adversary"),
    ("adversary", "its loss"),
    ("logit", "task loss"),
]
# From a loss to the player that it trains: the arrow's bend, and its caption with the place.
TRAINING = {
    ("task loss", "predictor"): (-0.35, "$W$ learns to\nlower $L_P$", (0.2, 0.24)),
    ("its loss", "predictor"): (0.25, "$W$ learns to raise $L_A$", (0.57, 0.98)),
    ("its loss", "adversary"): (-0.7, "$U$ learns to lower $L_A$", (0.78, 0.27)),
}


def plot_game() -> None:
    """Solid arrows carry one batch forwards. Dashed arrows show what each loss trains."""
    import matplotlib.pyplot as plt

    _, panel = plt.subplots(figsize=(9, 3.6))
    panel.set(xlim=(0, 1), ylim=(0, 1.05))
    panel.axis("off")
    patches = {}
    for name, (text, place, colour) in BOXES.items():
        fill = (colour, 0.2) if name in ("predictor", "adversary") else "white"
        frame = {"boxstyle": "round,pad=0.5", "facecolor": fill, "edgecolor": colour}
        patches[name] = panel.text(*place, text, ha="center", va="center", bbox=frame)

    def connect(start: str, end: str, **style: Any) -> None:
        ends = {"patchA": patches[start].get_bbox_patch(), "patchB": patches[end].get_bbox_patch()}
        arrow = {"arrowstyle": "-|>", "mutation_scale": 16, **ends, **style}
        panel.annotate("", BOXES[end][1], BOXES[start][1], arrowprops=arrow)

    for start, end in FORWARD:
        connect(start, end, color="black")
    for (loss, player), (bend, caption, place) in TRAINING.items():
        colour = BOXES[player][2]
        connect(loss, player, color=colour, linestyle="--", connectionstyle=f"arc3,rad={bend}")
        panel.text(*place, caption, color=colour, ha="center", va="center")
    show(
        "A diagram. The features go to the predictor, which gives a logit. The logit goes to the "
        "task loss and to the adversary, whose guess of the group gives the adversary's loss. "
        "The predictor learns to lower the task loss and to raise the adversary's loss. The "
        "adversary learns to lower its own."
    )
