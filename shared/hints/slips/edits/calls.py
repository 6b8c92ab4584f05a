"""Edits of a call: a related function, another keyword, its arguments in another order."""

import ast
from collections.abc import Iterator
from itertools import combinations

from shared.hints.slips.edits.steps import Rewrite

# Functions, methods and attributes that are easily taken for each other.
_FAMILIES = [
    "sum mean median max min",
    "std var",
    "argmax argmin argsort max min",
    "idxmax idxmin argmax",
    "sort argsort",
    "maximum minimum",
    "ceil floor round rint",
    "sum cumsum",
    "vstack hstack concatenate stack column_stack",
    "cat stack",
    "dot outer inner multiply",
    "log log2 log10 log1p exp",
    "sqrt square abs",
    "zeros ones",
    "zeros_like ones_like",
    "triu tril",
    "cov corrcoef",
    "quantile percentile",
    "union1d intersect1d",
    "union intersection difference",
    "issubset issuperset isdisjoint",
    "combinations permutations combinations_with_replacement",
    "append extend",
    "add update",
    "keys values items",
    "bisect_left bisect_right",
    "sigmoid tanh",
    "softmax log_softmax",
    "binary_cross_entropy binary_cross_entropy_with_logits",
    "BCELoss BCEWithLogitsLoss",
    "cdf sf pmf",
    "size count sum nunique",
    "head tail",
    "nlargest nsmallest",
    "loc iloc",
    "index columns values",
    "predict predict_proba decision_function",
    "transform fit_transform",
    "bar barh",
    "plot scatter",
    "xlabel ylabel",
    "set_xlabel set_ylabel",
]
RELATIVES: dict[str, list[str]] = {}
for _family in map(str.split, _FAMILIES):
    for _name in _family:
        RELATIVES.setdefault(_name, []).extend(other for other in _family if other != _name)

_AXES = ["axis=0", "axis=1", "axis=-1"]
_KEPT = ["keepdims=True", *(f"{axis}, keepdims=True" for axis in _AXES)]
# The keywords that each group of functions is often missing.
_KEYWORDS = {
    "sum mean median max min amax amin std var norm any all average logsumexp": _AXES + _KEPT,
    "argmax argmin argsort sort cumsum concatenate cat stack append diff quantile unique": _AXES,
    "delete softmax log_softmax permuted normalize": _AXES,
    "std var": ["ddof=0", "ddof=1"],
    "cov": ["bias=True", "rowvar=False"],
    "sorted sort": ["reverse=True"],
    "sorted sort max min": ["key=abs"],
    "sort argsort": ["descending=True"],
    "sort_values sort_index rank": ["ascending=False"],
    "searchsorted": ["side='right'"],
    "choice": ["replace=False"],
    "zeros_like ones_like empty_like full_like full array asarray": ["dtype=float"],
    "zeros ones": ["dtype=bool"],
    "tensor zeros": ["requires_grad=True"],
    "backward grad": ["retain_graph=True"],
    "grad": ["materialize_grads=True"],
    "binary_cross_entropy_with_logits binary_cross_entropy BCEWithLogitsLoss BCELoss": [
        "reduction='none'",
        "reduction='sum'",
    ],
    "svd": ["full_matrices=False"],
    "enumerate": ["start=1"],
    "triu tril triu_indices": ["k=1"],
    "value_counts": ["normalize=True", "dropna=False"],
    "crosstab": ["normalize='index'", "normalize='columns'", "normalize=True"],
    "groupby": ["dropna=False", "observed=False", "as_index=False"],
    "merge join": ["how='left'"],
    "hist": ["density=True"],
}
_KEYWORDS_OF: dict[str, list[str]] = {}
for _names, _keywords in _KEYWORDS.items():
    for _name in _names.split():
        _KEYWORDS_OF.setdefault(_name, []).extend(_keywords)

# What a bare name is most often mistaken for. These need no import of the student's.
_BUILT_IN = {
    "int": ["_np.ceil({}).astype(int)", "round({})"],
    "round": ["_np.ceil({}).astype(int)", "int({})"],
    "sum": ["_np.mean(list({}))"],
    "len": ["sum({})", "len(set({}))", "_np.shape({})[-1]", "_np.size({})"],
    "all": ["None not in {}"],
    "set": ["list({})"],
    "combinations": ["__import__('itertools').permutations({})"],
    "permutations": ["__import__('itertools').combinations({})"],
}
_TAKE_A_LIST = {"concatenate", "cat", "stack", "vstack", "hstack", "array", "update", "extend"}
_WORDS = [
    "left right",
    "mean sum none",
    "index columns all",
    "inner outer left",
    "weak strict mean",
]


def call_rewrites(call: ast.Call, unused: list[str]) -> Iterator[Rewrite]:
    """Yield edits of a call. `unused` are the unread variables, which may be meant for it."""
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    function = ast.unparse(call.func)
    function = function if isinstance(call.func, ast.Name | ast.Attribute) else f"({function})"
    args = [ast.unparse(argument) for argument in call.args]
    keywords = [ast.unparse(keyword) for keyword in call.keywords]

    def called(*arguments: str) -> str:
        return f"{function}({', '.join(arguments)})"

    for extra in _KEYWORDS_OF.get(name, []):
        kept = [old for old in keywords if f"{old.split('=')[0]}=" not in extra]
        yield 1, called(*args, *kept, extra)
    for first, second in combinations(range(len(args)), 2):
        swapped = list(args)
        swapped[first], swapped[second] = args[second], args[first]
        yield 1, called(*swapped, *keywords)
    if len(args) > 1:
        yield 2, called(*args[:-1], *keywords)
    if name in ("min", "max", "minimum", "maximum"):
        yield from ((2, argument) for argument in args[1:])
    for variable in unused:
        yield 1, called(*args, variable, *keywords)
        yield from ((2, called(*args, *keywords, f"{k}={variable}")) for k in (variable, "weights"))
    if isinstance(call.func, ast.Name):
        yield from ((2, text.format(", ".join(args))) for text in _BUILT_IN.get(name, []))
    owner = ast.unparse(call.func.value) if isinstance(call.func, ast.Attribute) else ""
    if name in ("item", "tolist") and owner:
        yield 1, owner
    if name in ("float", "int", "list") and args:
        yield 1, args[0]
    if name == "sort" and owner:
        yield 1, f"sorted({', '.join([owner, *keywords])})"
    if name in _TAKE_A_LIST and len(args) > 1:
        yield 1, called(f"[{', '.join(args)}]", *keywords)
    if name == "range" and len(args) == 1:
        yield 2, called("1", *args)
        yield 2, called("1", f"({args[0]}) + 1")
    if name == "get" and len(args) == 1:
        yield 2, called(*args, *args)
    if name == "dot" and len(args) == 2:
        yield 2, f"(({args[0]}) * ({args[1]})).sum()"


def related_words(word: str) -> list[str]:
    """Return the other options for a string that picks one, such as "left" for "right"."""
    families = [family for family in map(str.split, _WORDS) if word in family]
    others = [other for family in families for other in family] + RELATIVES.get(word, [])
    return [other for other in dict.fromkeys(others) if other != word]
