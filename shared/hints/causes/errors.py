"""Tell the kind of an error from its message, and from the student's line that raised it."""

import ast
import difflib
import re
from importlib import import_module

from shared.feedback.case_verdict import CaseVerdict
from shared.feedback.error_site import FOLLOWED, ErrorSite
from shared.feedback.observe import Outcome
from shared.hints.cause import Cause
from shared.hints.causes.error_kinds import KINDS

CHANGES_AN_ARGUMENT = "changes_an_argument"
REJECTED = "rejected_by_a_check"
_MODULES = {"np", "pd", "plt", "sp", "nn", "F", "torch", "numpy", "pandas", "scipy", "sklearn"}
_MODULES |= {"math", "random", "itertools", "collections", "copy", "functools", "bisect", "stats"}
_OFTEN_IMPORTED_FROM = ("itertools", "collections", "math", "functools", "copy", "bisect")
_OFTEN_IMPORTED = {"cosine_similarity", "logsumexp", "softmax", "expit", "binom", "cdist"}
_OFTEN_IMPORTED |= {"PCA", "LogisticRegression", "StandardScaler", "Pipeline", "make_pipeline"}
_MORE_OFTEN_VARIABLES = {"e", "pi", "tau", "count", "dist", "gamma", "perm", "prod"}


def error_cause(verdicts: list[CaseVerdict]) -> Cause | None:
    """Return what the first error means. That is the one whose traceback the student sees."""
    outcome = next((verdict.outcome for verdict in verdicts if verdict.outcome.error), None)
    if outcome is None or outcome.was_stopped or outcome.is_stub:
        return None
    if outcome.error == "Unmet":  # the question's own words say why, and the report has them
        return Cause(REJECTED, "", is_symptom=True)
    name = _kind_of_error(outcome)
    meaning = KINDS[name].meaning
    unseen = f"The line that raised it is not shown. What that error means: {meaning}"
    return Cause(name, meaning, hidden_statement=unseen, is_symptom=KINDS[name].is_symptom)


def change_cause(verdicts: list[CaseVerdict]) -> Cause | None:
    """Return a cause that names the first argument that a call changed."""
    argument = next((v.outcome.changed[:60] for v in verdicts if v.outcome.changed), "")
    if not argument:
        return None
    name = f"the caller's `{argument}`" if argument.isidentifier() else argument
    return Cause(
        CHANGES_AN_ARGUMENT,
        f"Your function changes {name}.",
        "`-=`, `x[i] = ...` and methods such as `.sort()` work in place, also through a slice or "
        "a second name. Which line should work on a copy?",
        hidden_statement="Your function changes one of its arguments.",
        is_symptom=True,
    )


def _kind_of_error(outcome: Outcome) -> str:
    """Return the key of KINDS that fits the error of this outcome."""
    site = outcome.site
    if site.raise_position and outcome.error == "NotImplementedError":
        return "code_after_raise" if site.raise_position == FOLLOWED else "unfinished"
    if site.raise_position:
        return "failed_assertion"
    text = f"{outcome.error[:100]}: {site.message}"
    kind = next((n for n, k in KINDS.items() if k.pattern and re.search(k.pattern, text)), "")
    if not kind and outcome.error == "AssertionError" and site.statement:
        return "failed_assertion"
    if site.in_own_code:
        return _refined(kind, site)
    return {"wrong_arguments": "changed_signature", "not_fitted": kind}.get(kind, "unusable_result")


def _refined(kind: str, site: ErrorSite) -> str:
    """Tell apart the meanings of one message, by the line that raised it and its values."""
    nodes = _nodes(site.statement)
    if kind == "undefined_name" and (name := re.search(r"'(\w+)'", site.message)):
        return _kind_of_name(name[1], site.variables)
    if kind in ("array_as_condition", "bitwise_on_numbers") and _lacks_brackets(nodes):
        return "comparison_without_brackets"
    if kind == "array_as_condition" and any(map(_searches_a_list, nodes)):
        return "array_in_a_list"
    if kind in ("float_index", "array_for_integer") and _reduces_two_values(nodes):
        return "value_for_axis"
    if kind == "bitwise_on_numbers" and re.search(r"xor|for \^", site.message):
        return "caret_for_power"
    if kind == "nothing_there" and "iterator" in site.types:
        return "spent_iterator"
    if kind == "wrong_index_type" and "only integers, slices" in site.message:
        return kind if {"str", "str_", "set"} & set(site.types) else "float_index"
    return kind or "error_on_a_line"


def _nodes(statement: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(statement)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # it may have been cut short
        return []


def _kind_of_name(name: str, variables: list[str]) -> str:
    modules = map(import_module, _OFTEN_IMPORTED_FROM)
    is_a_librarys = name in _MODULES | _OFTEN_IMPORTED or any(hasattr(m, name) for m in modules)
    if is_a_librarys and name not in _MORE_OFTEN_VARIABLES:
        return "missing_import"
    if len(name) > 3 and difflib.get_close_matches(name, variables, cutoff=0.8):
        return "misspelt_name"
    return "undefined_name"


def _searches_a_list(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(attr="index" | "remove")):
            return True
    return False


def _reduces_two_values(nodes: list[ast.AST]) -> bool:
    """Return True for a call such as `np.max(x, 0.0)`. A digit in that place is a real axis."""
    return any(
        isinstance(node, ast.Call)
        and ast.unparse(node.func) in ("np.max", "np.min", "np.sum", "np.mean")
        and len(node.args) == 2
        and not re.fullmatch(r"-?\d", ast.unparse(node.args[1]))
        for node in nodes
    )


def _lacks_brackets(nodes: list[ast.AST]) -> bool:
    """Return True for a test such as `a == 1 & b == 0`, which is read as `a == (1 & b) == 0`."""
    return any(
        isinstance(node, ast.Compare)
        and any(
            isinstance(getattr(side, "op", None), ast.BitAnd | ast.BitOr)
            for side in (node.left, *node.comparators)
        )
        for node in nodes
    )
