"""Compare a plot's labels with the expected ones, and tell other wording from other meaning."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from shared.feedback.plot_data import CAPTIONS, CELL_LABELS, LEGEND, SERIES, Plot, column


def folded(text: str) -> str:
    """Return a text without its case and spacing, which a label may vary."""
    return "".join(text.casefold().split())


def spelled_as(text: Any, wanted: Iterable[Any]) -> Any:
    """Return the one wanted text that differs from `text` only in case and spacing, or `text`."""
    if not isinstance(text, str):
        return text
    alike = {w for w in wanted if isinstance(w, str) and folded(w) == folded(text)}
    return alike.pop() if len(alike) == 1 else text


def labels_as_asked(got: Plot, expected: Plot) -> None:
    """Restate `got`'s labels, in place, as the expected ones wherever a reader sees the same."""
    title = expected.get("title")
    if "figure title" not in expected and spelled_as(got.get("figure title", ""), [title]) == title:
        got["title"] = title
    for own in ("x label", "y label"):
        for key, other in ((own, f"figure {own}"), (f"figure {own}", own)):
            if other in got and other not in expected:
                got.setdefault(key, got[other])
    for key, numbers in CELL_LABELS.items():
        if numbers in got:
            got.setdefault(key, got[numbers])
        if _are_positions(expected.get(key, "")) and _are_words(got.get(key, "")):
            got[key] = expected[key]  # as on bars, names that were not asked for are free
    for key in (*CAPTIONS, *CELL_LABELS):
        if key in expected:
            got[key] = spelled_as(got.get(key, ""), [expected[key]])
    for kind, table in got.marks.items():
        wanted = {c: {*column(expected.marks.get(kind, table), c)} for c in (SERIES, "label")}
        cells = [
            [
                spelled_as(cell, wanted[name]) if name in wanted else cell
                for name, cell in zip(table.columns, row, strict=True)
            ]
            for row in table.cells
        ]
        got[kind] = replace(table, cells=cells)


def _are_positions(labels: str) -> bool:
    return labels == ", ".join(map(str, range(labels.count(", ") + 1)))


def _are_words(labels: str) -> bool:
    return all(re.search(r"[^\W\d]", label) for label in labels.split(", "))


def reworded(got: list[Plot], expected: list[Plot], legends: list[list[str]]) -> list[Plot] | None:
    """Return the panels with the expected titles, axis labels and legend texts put in.

    Returns None if a label says something false: it names other marks, or has another number in it.
    """
    titles = [plot["title"] for plot in expected if "title" in plot]
    panels = []
    for mine, theirs, legend in zip(got, expected, legends, strict=True):
        captions = {key: theirs[key] for key in (*CAPTIONS, LEGEND) if key in theirs}
        for key in captions.keys() - {LEGEND}:
            if _misleads(mine[key], theirs[key], titles if key == "title" else []):
                return None
        panel, pairs = Plot(mine | captions), set()
        for kind, wanted in theirs.marks.items():
            colours = zip(column(mine[kind], "colour"), column(wanted, "colour"), strict=True)
            if any(isinstance(colour, str) and own != colour for own, colour in colours):
                return None  # its points are not in the right groups, which no legend can mend
            if SERIES in wanted.columns:
                names = column(wanted, SERIES)
                pairs |= {*zip(column(mine[kind], SERIES), names, strict=True)}
                rows = zip(mine[kind].cells, names, strict=True)
                panel[kind] = replace(mine[kind], cells=[[*row[:-1], name] for row, name in rows])
        if _names_wrong_marks({pair for pair in pairs if pair[1]}, legend):
            return None
        panels.append(panel)
    return panels


def _names_wrong_marks(pairs: set[tuple[str, str]], legend: list[str]) -> bool:
    """Return True if the legend misleads. Each pair is what it calls a mark, and what it should."""
    names = [wanted for _, wanted in pairs]
    given = [name for name, _ in pairs if name]
    if len(set(given)) < len(given) or len(set(names)) < len(names):
        return True  # it joins two series, or splits one
    elsewhere = [text for text in legend if spelled_as(text, given) not in given]
    return any(
        _misleads(name, wanted, names)
        or any(folded(text) == folded(wanted) for text in elsewhere)
        or (not name and any(_shared_words(text, wanted) for text in elsewhere))
        for name, wanted in pairs
        if name != wanted
    )


def _misleads(text: str, wanted: str, others: list[str]) -> bool:
    if text == wanted:
        return False
    is_another = spelled_as(text, others) in others
    is_like_another = any(_shared_words(text, o) > _shared_words(text, wanted) for o in others)
    has_other_number = _lacks_a_number(text, wanted) and _lacks_a_number(wanted, text)
    return is_another or is_like_another or has_other_number


def _shared_words(first: str, second: str) -> int:
    """Count the words that two texts share. "val" and "validation" begin alike, and so count."""
    mine, theirs = ({w[:3] for w in re.findall(r"[^\W_]+", t.casefold())} for t in (first, second))
    return len(mine & theirs)


def _lacks_a_number(text: str, other: str) -> bool:
    """Return True if `other` has a number that `text` has not, to the decimals that both give."""

    def agree(first: str, second: str) -> bool:
        decimals = min(len(number.partition(".")[2]) for number in (first, second))
        return abs(float(first) - float(second)) <= 0.5 * 10.0**-decimals

    mine, theirs = (re.findall(r"(?:(?<!\w)-)?\d+(?:\.\d+)?", t) for t in (text, other))
    return not all(any(agree(own, number) for own in mine) for number in theirs)
