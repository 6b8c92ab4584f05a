"""TeX as MathML, which browsers draw with no script and no download."""

import html
import re
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

MAX_FORMULA = 4_000  # characters
TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "ms", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose", "mmultiscripts", "mprescripts"),
}
ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "largeop"),
    *("movablelimits", "linethickness", "columnalign", "scriptlevel", "width", "notation"),
}
# Macros that call each other can grow without bound.
_DEFINES = re.compile(r"\\(def|(re)?newcommand|newenvironment|DeclareMathOperator)(?![a-zA-Z])")
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|align|eqnarray)\*?\}")


def mathml(tex: str, as_block: bool) -> str:
    """A formula that cannot be drawn is shown as it was typed."""
    typed = f"<code>{html.escape(tex)}</code>"
    if len(tex) > MAX_FORMULA or _DEFINES.search(tex):
        return typed
    try:
        formula = convert_to_element(
            _ALIGNED.sub(r"\1{align*}", tex), display="block" if as_block else "inline"
        )
        for element in formula.iter():
            element.text = html.unescape(element.text or "")  # the converter writes "&#x3B1;"
        drawn = ElementTree.tostring(formula, encoding="unicode", short_empty_elements=False)
    except Exception:  # the converter's errors have no common base
        return typed
    return drawn if any(formula.itertext()) else typed
