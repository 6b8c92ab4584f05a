"""Telling from an assignment's title in an LMS whether it is a given unit."""

import re

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
_SYNONYMS = {"homework": "hw"} | {word: str(n) for n, word in enumerate(_NUMBERS.split(), 1)}


def columns_of_unit(titles: dict[int, str], unit: str, title: str) -> list[int]:
    """Return the columns that are titled as the unit is, or else those that hold its name."""
    exact = [column for column, text in titles.items() if is_title_of(text, unit, title)]
    return exact or [column for column, text in titles.items() if holds_name(text, unit)]


def is_title_of(text: str, unit: str, title: str = "") -> bool:
    """Return True if `text` is the unit's name, its title, or that title's start or subject.

    For lab5, "Lab 5: word vectors", that is "Lab Five", "Lab 5 word" or "Word vectors".
    """
    words, name, whole = _words(text), _words(unit), _words(title)
    subject = _words(title.partition(":")[2])
    is_start = f"{whole} ".startswith(f"{words} ") and f"{words} ".startswith(f"{name} ")
    return bool(words) and (is_start or words in (name, whole, subject, f"{name} {subject}"))


def holds_name(text: str, unit: str) -> bool:
    """Return True for hw3 in "HW3 code" and "Homework 03", but not in "HW 30" or "HW 3.2"."""
    return f" {_words(unit)} " in f" {_words(text)} "


def _words(text: str) -> str:
    words = re.findall(r"[^\W\d_]+|\d+(?:\.\d+)*", text.casefold())
    return " ".join(_SYNONYMS.get(word, word).lstrip("0") or "0" for word in words)
