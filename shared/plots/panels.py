"""A row of panels, at a size that reads well in a notebook."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def panels(
    count: int, width: float = 3.0, height: float = 3.6, **sharing: Any
) -> tuple["Figure", Any]:
    """A new figure, and its `count` axes from left to right."""
    import matplotlib.pyplot as plt

    size = (max(6.0, 0.8 + width * count), height)
    figure, grid = plt.subplots(
        1, count, figsize=size, layout="constrained", squeeze=False, **sharing
    )
    return figure, grid[0]
