"""Describe wrong numbers by how they relate to the right ones, where all the cases agree."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from shared.feedback.case_verdict import CaseVerdict
from shared.feedback.cases import CaseSet, RecordedCase
from shared.feedback.compare import Tolerance
from shared.feedback.display import show
from shared.hints.cause import Cause
from shared.hints.causes.known import is_distinctive
from shared.hints.causes.parts import (
    ResultPart,
    Words,
    are_comparable,
    described,
    parts_by_place,
    parts_wrong_on_every_failure,
)

Array = np.ndarray
Pair = tuple[Array, Array]  # got, expected
Found = tuple[str, Words]  # a cause's name, and what is said of the result
MIN_ROUND_VALUES = 4  # to bear a relation out, where one unround value would do
_CLOSE = Tolerance(3e-4, 3e-5)

# What the expected values must go through to become the student's.
_TRANSFORMS: dict[str, tuple[Callable[[Array], Array], Words]] = {
    "negated": (
        np.negative,
        ("has the right size and the opposite sign", "What is taken from what?"),
    ),
    "sign_lost": (np.abs, ("has the right size, but is never negative", "Where is the sign lost?")),
    "complement": (lambda x: 1 - x, ("is 1 minus the right one", "Which side are you counting?")),
    "reciprocal": (np.reciprocal, ("is 1 over the right one", "What is divided by what?")),
    "squared": (
        np.square,
        ("is the square of the right one", "Is a root missing, or a power extra?"),
    ),
    "square_root": (np.sqrt, ("is the square root of the right one", "Is a square missing?")),
    "whole_numbers": (
        np.trunc,
        ("is the right one cut down to whole numbers", "Is there a `//`, or an array of integers?"),
    ),
    "reversed": (
        lambda x: x[::-1] if x.ndim else x,
        ("has the right values in reverse order", "Which should come first?"),
    ),
    "columns_reversed": (
        lambda x: x[:, ::-1] if x.ndim == 2 else x,
        ("has its columns in reverse order", "Which should come first?"),
    ),
}
# For hidden cases: a number that the answer gave could be a hidden input.
_HIDDEN = {
    "constant_result": "Part or all of your result is one and the same number on every case.",
    "constant_factor": "Part or all of your result is off by a constant factor.",
    "constant_offset": "Part or all of your result is off by a constant.",
}


def value_cause(cases: CaseSet, verdicts: list[CaseVerdict]) -> Cause | None:
    """Return the first relation to the right numbers that holds on every failed case."""
    verdicts = [verdict for verdict in verdicts if verdict.case.radius is None]  # no samples
    places = parts_by_place(cases, verdicts).values()
    wrong_places = sum(not all(part.is_right for part in parts) for parts in places)
    for place, wrong, right in parts_wrong_on_every_failure(cases, verdicts):
        if not all(map(are_comparable, wrong)):
            continue
        with np.errstate(all="ignore"):
            found = next(_patterns(wrong, right), None)
        # One part's scale says little while another part is wrong too.
        if found and (found[0] != "wrong_scale" or wrong_places == 1):
            cause = described(found[0], place, found[1])
            hidden = _HIDDEN.get(cause.name) or cause.hidden_statement or cause.statement
            if right:
                cause = replace(cause, statement=_where_it_fails(cause.statement))
            return replace(cause, hidden_statement=_where_it_fails(hidden) if right else hidden)
    return None


def _where_it_fails(text: str) -> str:
    return f"Where it fails, {text[0].lower()}{text[1:]}"


def _patterns(wrong: list[ResultPart], right: list[ResultPart]) -> Iterator[Found]:
    """Yield each relation that holds for all the wrong parts, on enough values to be no chance."""
    pairs = [(np.asarray(p.got, float), np.asarray(p.expected, float)) for p in wrong]
    if any((~np.isfinite(got) & np.isfinite(expected)).any() for got, expected in pairs):
        return
    # Numbers that are nearly right are no evidence: any relation that leaves them alone would fit.
    missed = np.concatenate([e[~_CLOSE.allows(g, e)].ravel() for g, e in pairs])
    distinct = np.unique(np.abs(missed).round(4))
    unround = sum(is_distinctive(float(number)) for number in distinct)
    # What passes is evidence too: a result that is always negated passes only where it is 0.
    passing = [np.asarray(part.expected, float) for part in right if are_comparable(part)]
    varies = len(np.unique(np.concatenate([got.round(6).ravel() for got, _ in pairs]))) > 1
    for name, (transform, words) in _TRANSFORMS.items():
        fits = all(_close(got, transform(expected)) for got, expected in pairs)
        fits_the_rest = all(_close(value, transform(value)) for value in passing)
        is_clear = unround or (len(missed) >= MIN_ROUND_VALUES and fits_the_rest)
        if fits and is_clear and (varies or name != "whole_numbers"):
            yield name, words
    is_rounded = any(_is_rounded(pairs, digits) for digits in range(1, 5))
    if is_rounded and varies and any(is_distinctive(expected) for _, expected in pairs):
        yield "rounded", ("is the right one, rounded", "Does the docstring ask for any rounding?")
    if len(pairs) > 2 and not right and not varies and pairs[0][0].size:
        value = show(pairs[0][0].flat[0], 4)
        words = f"is {value} throughout, on every case", "Where is the input lost?"
        yield "constant_result", words
    # A factor or an offset is fitted to one value, so it takes others to bear it out.
    if unround >= 2 or len(distinct) >= MIN_ROUND_VALUES:
        yield from _scalings(pairs, [part.case for part in wrong])
    if unround or len(missed) >= MIN_ROUND_VALUES:
        yield from _by_rows(pairs)


def _close(got: Any, expected: Any) -> bool:
    """Return True if two arrays agree, within a margin that shrinks for tiny numbers."""
    size = np.abs(np.nan_to_num(expected)).max(initial=0)
    margin = replace(_CLOSE, absolute=min(_CLOSE.absolute, 1e-3 * size + 1e-9))
    return bool(margin.allows(got, expected).all())


def _is_rounded(pairs: list[Pair], digits: int) -> bool:
    return all(np.allclose(got, expected.round(digits), 0, 1e-7) for got, expected in pairs)


def _factor(got: Array, expected: Array) -> float:
    """Return what `expected` must be multiplied by to give `got`, or NaN if only 0 or none does."""
    factor = np.nansum(got * expected) / np.nansum(expected**2)
    return float(factor) if abs(factor) > 1e-6 and _close(got / factor, expected) else np.nan


def _scalings(pairs: list[Pair], cases: list[RecordedCase]) -> Iterator[Found]:
    factors = np.array([_factor(*pair) for pair in pairs])
    if np.isfinite(factors).all():
        if _close(factors / factors[0], 1):
            times = f"is {show(factors[0], 4)} times the right one"
            yield "constant_factor", (times, "Which factor is missing, or extra?")
        for name, formula, words in _SIZE_FACTORS if len(cases) > 1 else []:
            if all(_is_of_a_size(f, formula, c) for f, c in zip(factors, cases, strict=True)):
                yield name, words
        if any(len(np.unique(np.abs(e[e != 0]).round(4))) >= 2 for _, e in pairs):
            yield (
                "wrong_scale",
                (
                    "has the right proportions, on a scale that is off by a factor that varies",
                    "What is the whole multiplied or divided by?",
                ),
            )
    offsets = np.concatenate([(got - expected).ravel() for got, expected in pairs])
    if len(offsets) > 2 and _close(offsets, offsets[0]):
        side = "large" if offsets[0] > 0 else "small"
        amount = show(abs(offsets[0]), 4)
        yield "constant_offset", (f"is too {side} by {amount}", "Which term is missing, or extra?")


_SIZE = "where n is one of the input's sizes"
_ONE_LESS = (
    f"is off by a factor of n / (n - 1) or its root, {_SIZE}",
    "What should you divide by?",
)
_SIZE_FACTORS: list[tuple[str, Callable[[Array], Array], Words]] = [
    ("factor_of_n", lambda n: n, (f"is n times too large, {_SIZE}", "Is it a sum, or a mean?")),
    ("factor_of_n", np.reciprocal, (f"is n times too small, {_SIZE}", "Is it a sum, or a mean?")),
    ("n_or_n_minus_1", lambda n: (n / (n - 1)) ** np.c_[[1, -1, 0.5, -0.5]], _ONE_LESS),
]


def _is_of_a_size(factor: float, formula: Callable[[Array], Array], case: RecordedCase) -> bool:
    shapes = [(len(a),) if isinstance(a, list) else getattr(a, "shape", ()) for a in case.args]
    sizes = np.array([size for shape in shapes for size in shape if size > 1], float)
    return bool(np.isclose(formula(sizes), factor, rtol=1e-3).any())


def _by_rows(pairs: list[Pair]) -> Iterator[Found]:
    if any(got.ndim == 0 for got, _ in pairs):
        return
    if all(_close(np.sort(got, axis=0), np.sort(expected, axis=0)) for got, expected in pairs):
        yield "out_of_order", ("has the right values in another order", "Which belongs where?")
    noun = "entry" if pairs[0][0].ndim == 1 else "row"
    agreeing = (_CLOSE.allows(got, expected).reshape(len(got), -1) for got, expected in pairs)
    right = [np.asarray(rows.all(axis=1)) for rows in agreeing]
    if len(pairs) > 1 and max(map(len, right)) > 2:
        for end, index in (("first", 0), ("last", -1)):
            if all(np.delete(rows, index).all() for rows in right):
                words = (
                    f"is right but for its {end} {noun}",
                    "Does a loop or slice miss that end?",
                )
                yield f"{end}_row_wrong", words
            if all(rows[index] and rows.sum() == 1 for rows in right):
                words = (f"is right in its {end} {noun} only", "Does each get its own values?")
                yield f"only_{end}_row_right", words
    are_matrices = all(got.ndim == 2 and got.shape[1] > 1 for got, _ in pairs)
    rows = [row for pair in pairs for row in zip(*pair, strict=True)] if are_matrices else []
    if rows and all(_close(*row) or _factor(*row) > 0 for row in rows):
        yield (
            "rows_scaled",
            (
                "has rows that point the right way, with the wrong lengths",
                "What is each divided by?",
            ),
        )
