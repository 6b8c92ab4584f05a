"""Find the formulas in Markdown as JupyterLab does: first, so that Markdown cannot change them.

A formula runs from `$`, `$$`, `\\\\(`, `\\\\[` or `\\begin{...}` to its closing sign, and never
across a blank line. A dollar sign in code, or after a backslash, opens nothing.
"""

import re
from dataclasses import dataclass

# What stands for formula number N while the Markdown is read.
PLACEHOLDER = re.compile(r"@@(\d{1,6})@@")

MAX_SIGNS = 500  # braces and the like, in one formula

_CLOSING = {"$": "$", "$$": "$$", r"\\(": r"\\)", r"\\[": r"\\]"}
_SIGN = re.compile(
    r"""
      \$\$? | \\\\[()\[\]] | \\(?:begin|end)\{[A-Za-z]*\*?\}
    | \\[{}$] | [{}]
    | (?P<blank_line>\n[ \t]*\n)
    | (?P<placeholder>@@\d{1,6}@@)
    """,
    re.VERBOSE,
)
_CODE = re.compile(
    r"""
      ^(?P<fence>`{3,}|~{3,}) [^`\n]*\n (?s:.*?) (?:^(?P=fence)`*$|\Z)
    | (?<![\\`]) (?P<ticks>`+) (?!`) [^\n]*? (?<!`)(?P=ticks)(?!`)
    """,
    re.VERBOSE | re.MULTILINE,
)


@dataclass(frozen=True)
class Formula:
    typed: str  # with its opening and closing signs
    tex: str | None  # None for text that only looked like a placeholder
    is_block: bool = False


def set_formulas_aside(text: str) -> tuple[str, list[Formula]]:
    """Return `text` with a placeholder for each formula, and the formulas in their order."""
    outside_code = _CODE.sub(lambda code: code[0].replace("$", " "), text)
    signs = list(_SIGN.finditer(outside_code))
    pieces: list[str] = []
    formulas: list[Formula] = []
    copied = 0
    for number, opening in enumerate(signs):
        if opening.start() < copied:
            continue
        closing = opening if opening["placeholder"] else _closing_sign(signs, number)
        if closing:
            pieces += [text[copied : opening.start()], f"@@{len(formulas)}@@"]
            formulas.append(_formula(text, opening, closing))
            copied = closing.end()
    return "".join([*pieces, text[copied:]]), formulas


def _closing_sign(signs: list[re.Match[str]], start: int) -> re.Match[str] | None:
    """Return the first sign outside braces that closes `signs[start]`, or else the last inside."""
    opening = signs[start][0]
    if opening.startswith(r"\begin"):
        wanted = opening.replace("begin", "end", 1)
    elif opening in _CLOSING:
        wanted = _CLOSING[opening]
    else:
        return None
    depth, inside_braces = 0, None
    for sign in signs[start + 1 : start + 1 + MAX_SIGNS]:
        if sign["blank_line"]:
            break
        if sign[0] == wanted:
            if depth == 0:
                return sign
            inside_braces = sign
        elif sign[0] == "{":
            depth += 1
        elif sign[0] == "}" and depth > 0:
            depth -= 1
    return inside_braces


def _formula(text: str, opening: re.Match[str], closing: re.Match[str]) -> Formula:
    typed = text[opening.start() : closing.end()]
    if opening["placeholder"]:
        return Formula(typed, None)
    if opening[0] not in _CLOSING:  # an environment's name is part of its TeX
        return Formula(typed, typed, is_block=True)
    return Formula(typed, text[opening.end() : closing.start()], opening[0] in ("$$", r"\\["))
