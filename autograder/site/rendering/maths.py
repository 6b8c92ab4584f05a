"""Draw a formula as MathML, which browsers show with no script and no download."""

import re
from html import escape

from math_core import LatexError, LatexToMathML

from autograder.site.rendering.formulas import Formula

MAX_FORMULA = 4_000  # characters
TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "ms", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose", "mmultiscripts", "mprescripts"),
}
ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "linethickness", "notation"),
    *("stretchy", "symmetric", "form", "accent", "accentunder", "largeop", "movablelimits"),
    *("lspace", "rspace", "minsize", "maxsize", "width", "height", "depth"),
}

# TeX would drop what follows a bare percent sign, and macros can grow without bound.
_NOT_DRAWN = re.compile(r"(?<!\\)%|\\([gex]?def|let|\w*command|DeclareMathOperator)(?![a-zA-Z])")
# Jupyter numbers no equation, and a marker could take a number for the student's.
_NUMBERED = re.compile(r"(\\(?:begin|end)\{(?:align|alignat|equation|gather|multline))\}")

_converter = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


def draw(formula: Formula) -> str:
    """Return the formula as MathML, or as it was typed if it cannot be drawn whole."""
    if formula.tex is None:
        return escape(formula.typed)
    as_typed = f"<code>{escape(formula.typed)}</code>"
    if len(formula.tex) > MAX_FORMULA or _NOT_DRAWN.search(formula.tex):
        return as_typed
    tex = _NUMBERED.sub(r"\1*}", formula.tex)
    if r"\\" in tex and r"\begin" not in tex:  # lines break only inside an environment
        tex = rf"\begin{{gathered}}{tex}\end{{gathered}}"
    try:
        return _converter.convert_with_local_state(tex, displaystyle=formula.is_block)
    except LatexError:
        return as_typed
