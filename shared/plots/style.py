"""One look for every figure, in colours that colour-blind readers can tell apart."""

# Okabe and Ito's palette, without its pale yellow.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
GREY = "#767676"


def use_style() -> None:
    """Make matplotlib draw in the course's colours from here on."""
    import matplotlib as mpl
    from cycler import cycler

    mpl.rcParams.update(
        {
            "axes.prop_cycle": cycler(color=COLOURS),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "figure.constrained_layout.use": True,
            "image.cmap": "cividis",
            "legend.frameon": False,
        }
    )
