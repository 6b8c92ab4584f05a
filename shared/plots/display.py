"""Show a figure with a description that a screen reader can read."""

import base64
import io
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


def show(description: str, numbers: "pd.DataFrame | None" = None) -> None:
    """Show the current figure, with `description` as its alt text and `numbers` folded below it.

    A description says what is plotted, and leaves what that shows for the student to find.
    """
    import matplotlib.pyplot as plt

    if "inline" not in plt.get_backend():
        plt.show()
        return
    from IPython.display import display

    figure = plt.gcf()
    display(figure_bundle(figure, description, numbers), raw=True)
    plt.close(figure)


def figure_bundle(
    figure: "Figure", description: str, numbers: "pd.DataFrame | None" = None
) -> dict[str, str]:
    """Return a figure as a notebook's output, in three formats by their media types.

    JupyterLab and nbconvert give a PNG output no alt text, whatever its metadata says. Both prefer
    HTML, so the picture is there too. The PNG serves viewers without HTML, such as a PDF export.
    """
    file = io.BytesIO()
    figure.savefig(file, format="png", bbox_inches="tight")
    png = base64.b64encode(file.getvalue()).decode()
    text = " ".join(description.split())
    html = f'<img alt="{escape(text)}" style="max-width: 100%" src="data:image/png;base64,{png}">'
    if numbers is not None:
        table = numbers.to_html(float_format="{:z.3f}".format, na_rep="")
        html += (
            '<details class="tex2jax_ignore mathjax_ignore">'
            f"<summary>The numbers in this figure</summary>{table}</details>"
        )
    return {"text/html": html, "image/png": png, "text/plain": text}


def listed(names: Iterable[object]) -> str:
    """Join names for a description, with semicolons because a name may hold a comma."""
    return "; ".join(map(str, names))
