"""Read a matplotlib figure as the plain data of `shared.feedback.plot_data`, and compare two.

`reading` describes a figure, `matching` sets aside what is free to differ from the expected one,
and `wording` says which parts are missing.
"""
