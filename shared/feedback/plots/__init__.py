"""Read a matplotlib figure as the plain data of `shared.feedback.plot_data`, and compare two.

`reading` describes a figure, `matching` sets aside what is free to differ from the expected one,
and `wording` says which parts are missing.

Bars are compared by place, size, base and layout; lines by their paths, where a level line equals
an `axhline`; points and wedges in any order, with their groups or values if the reference colours
them; boxes, error bars and stems by quartiles, whiskers, outliers and ends; and images by their
values. A place on an axis is a number, a date or a tick's name, and a period equals its first or
last day. Logarithmic scales, the number of figures and the panels' reading order count.

Only the reference's titles, labels, legend entries and texts count, without regard to case and
spacing. pandas labels an axis unasked, so a reference passes `xlabel=""` where it means none.
Filled areas, bands and guide lines count only where the reference has one of that kind, and which
panels share a row only with `column_order=True`. Colour bars, highlighted points and the order
within a stack are free. Contours, violins, arrows, 3D axes and legend entries that look alike
cannot be read.
"""
