"""Show what a new upload changed in a written answer."""

import hashlib
from difflib import SequenceMatcher

from markupsafe import Markup, escape

from shared.notebook.answers import WrittenAnswer

MAX_WORDS = 5_000  # comparing takes quadratic time at worst
CONTEXT_WORDS = 8


def differences(earlier: WrittenAnswer, later: WrittenAnswer) -> Markup:
    """Render the words that were taken out and put in, with a few words around them."""
    old, new = _words(earlier), _words(later)
    if max(len(old), len(new)) > MAX_WORDS:
        return Markup("<p>These answers are too long to compare.</p>")
    passages = []
    for steps in SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT_WORDS):
        parts = []
        for step, old_start, old_end, new_start, new_end in steps:
            removed, added = " ".join(old[old_start:old_end]), " ".join(new[new_start:new_end])
            if step == "equal":
                parts.append(escape(added))
                continue
            if removed:
                parts.append(Markup("<del>{}</del>").format(removed))
            if added:
                parts.append(Markup("<ins>{}</ins>").format(added))
        passages.append(Markup("<p>{}</p>").format(Markup(" ").join(parts)))
    return Markup().join(passages)


def _words(answer: WrittenAnswer) -> list[str]:
    """Return an answer's words, among which each picture counts as one."""
    words = []
    for cell in answer.parts:
        for part in cell.with_outputs():
            words += part.text.split()
            digests = (hashlib.sha256(picture.content).hexdigest() for picture in part.pictures)
            words += [f"[picture {digest[:4]}]" for digest in digests]
    return words
