"""Tell the kind of an error from its message, and from the student's line that raised it."""

import ast
import difflib
import re
import sys
from collections.abc import Iterator

from shared.feedback.source import statement_at
from shared.feedback.tracebacks import Frame, own_frames
from shared.hints.causes.error_kinds import KINDS

_MODULES = {"np", "pd", "plt", "sp", "nn", "F", "torch", "numpy", "pandas", "scipy", "sklearn"}
_MODULES |= {"math", "random", "itertools", "collections", "copy", "functools", "bisect", "stats"}
_OFTEN_IMPORTED_FROM = ("itertools", "collections", "math", "functools", "copy", "bisect")
_OFTEN_IMPORTED = {"cosine_similarity", "logsumexp", "softmax", "expit", "binom", "cdist"}
_OFTEN_IMPORTED |= {"PCA", "LogisticRegression", "StandardScaler", "Pipeline", "make_pipeline"}
_MORE_OFTEN_VARIABLES = {"e", "pi", "tau", "count", "dist", "gamma", "perm", "prod"}


def kind_of_error(error: BaseException) -> str:
    """A key of KINDS; or "" for a stub that has not been touched."""
    frames = own_frames(error)
    text = f"{type(error).__name__}: {' '.join(_message(error).split())}"
    if frames and isinstance(frames[-1].statement, ast.Raise):
        is_stub = isinstance(error, NotImplementedError)
        return _kind_of_stub(frames[-1]) if is_stub else "failed_assertion"
    kind = next((n for n, k in KINDS.items() if k.pattern and re.search(k.pattern, text)), "")
    if frames:
        return _refined(kind, error, text, frames[-1])
    if isinstance(error, NotImplementedError):
        return ""
    return {"wrong_arguments": "changed_signature", "not_fitted": kind}.get(kind, "unusable_result")


def _refined(kind: str, error: BaseException, text: str, frame: Frame) -> str:
    """Some messages have several meanings, which the line and its values tell apart."""
    values = frame.values.values()
    if isinstance(error, NotImplementedError) and frame.statement is None:
        return ""
    if isinstance(error, AssertionError) and frame.statement is not None and not kind:
        return "failed_assertion"
    if kind == "undefined_name":
        return _kind_of_name(getattr(error, "name", None) or "", frame)
    if kind in ("array_as_condition", "bitwise_on_numbers") and _lacks_brackets(frame):
        return "comparison_without_brackets"
    if kind == "array_as_condition" and any(map(_searches_a_list, frame.nodes)):
        return "array_in_a_list"
    if kind in ("float_index", "array_for_integer") and _reduces_two_values(frame):
        return "value_for_axis"
    if kind == "bitwise_on_numbers" and re.search(r"xor|for \^", text):
        return "caret_for_power"
    if kind == "nothing_there" and any(isinstance(value, Iterator) for value in values):
        return "spent_iterator"
    if kind == "wrong_index_type" and "only integers, slices" in text:
        return kind if any(isinstance(value, str | set) for value in values) else "float_index"
    return kind or "error_on_a_line"


def _message(error: BaseException) -> str:
    try:
        return str(error)[:1000]
    except Exception:  # the class may be the student's own
        return ""


def _kind_of_stub(frame: Frame) -> str:
    function = statement_at(frame.filename, frame.frame.f_code.co_firstlineno)
    if not isinstance(function, ast.FunctionDef):
        return ""
    if frame.statement not in function.body:
        return "unfinished"
    if function.body[-1] is not frame.statement:
        return "code_after_raise"
    is_untouched = len(function.body) == 1 + bool(ast.get_docstring(function))
    return "" if is_untouched else "unfinished"


def _kind_of_name(name: str, frame: Frame) -> str:
    modules = filter(None, map(sys.modules.get, _OFTEN_IMPORTED_FROM))
    is_a_librarys = name in _MODULES | _OFTEN_IMPORTED or any(hasattr(m, name) for m in modules)
    if is_a_librarys and name not in _MORE_OFTEN_VARIABLES:
        return "missing_import"
    if len(name) > 3 and difflib.get_close_matches(name, list(frame.names), cutoff=0.8):
        return "misspelt_name"
    return "undefined_name"


def _searches_a_list(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(attr="index" | "remove")):
            return True
    return False


def _reduces_two_values(frame: Frame) -> bool:
    """As in `np.max(x, 0.0)`. A whole number in that place is an axis indeed."""
    return any(
        isinstance(node, ast.Call)
        and ast.unparse(node.func) in ("np.max", "np.min", "np.sum", "np.mean")
        and len(node.args) == 2
        and not re.fullmatch(r"-?\d", ast.unparse(node.args[1]))
        for node in frame.nodes
    )


def _lacks_brackets(frame: Frame) -> bool:
    """As in `a == 1 & b == 0`, which is read as `a == (1 & b) == 0`."""
    return any(
        isinstance(node, ast.Compare)
        and any(
            isinstance(getattr(side, "op", None), ast.BitAnd | ast.BitOr)
            for side in (node.left, *node.comparators)
        )
        for node in frame.nodes
    )
