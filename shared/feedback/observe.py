"""Call an answer on one case, and record what happened as plain data."""

import copy
import hashlib
import inspect
import json
import sys
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from shared.feedback.display import cut
from shared.feedback.values import decode, encode, to_plain

Function = Callable[..., Any]
CHECKS_FILE = "<checks>"
MAX_FRAMES = 6


class Unmet(Exception):
    """Raised by a question's `call` to reject a result in words."""


@dataclass(frozen=True)
class Outcome:
    """What one call did."""

    value: Any = None
    error: str = ""  # the exception's class
    detail: str = ""  # its traceback: the student's own text
    changed: str = ""  # the argument that the call changed
    digest: str = ""  # the same for two calls that returned the same, or both an argument

    def to_json(self, decimals: int | None = None) -> dict[str, Any]:
        data = {**vars(self), "value": encode(self.value, decimals)}
        return {key: value for key, value in data.items() if key == "value" or value}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Outcome":
        texts = {field.name: str(data.get(field.name, "")) for field in fields(cls)[1:]}
        return cls(to_plain(decode(data["value"])), **texts)


def observe(
    function: Function,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    call: Function | None = None,
    trains: bool = False,
) -> Outcome:
    """Run `function` on a copy of the arguments, through the question's `call` if it has one."""
    watched = _Watched(function, trains)
    args, kwargs = copy.deepcopy((args, kwargs))
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            result = call(watched, *args, **kwargs) if call else watched(*args, **kwargs)
            outcome = Outcome(to_plain(result), digest=_digest(watched.digests))
    except Unmet as unmet:
        outcome = Outcome(error="Unmet", detail=str(unmet))
    except (Exception, SystemExit) as error:
        outcome = Outcome(error=type(error).__name__, detail=explain(error))
    return replace(outcome, changed=watched.changed)


def explain(error: BaseException) -> str:
    """A traceback of the student's own lines only."""
    lines = []
    for frame in traceback.extract_tb(error.__traceback__):
        path = frame.filename.replace("\\", "/")
        ours = ("/shared/feedback/", "/shared/reading/", "-packages/", "/lib/python", "<frozen")
        if path == CHECKS_FILE or any(part in path for part in ours):
            continue
        source = "your cell" if "ipykernel" in path or "ipython" in path else path.split("/")[-1]
        lines.append(
            f"{source}, line {frame.lineno}, in {frame.name}\n  {cut(frame.line or '', 200)}"
        )
    message = "".join(traceback.format_exception_only(error)).strip()
    return "\n".join([*lines[-MAX_FRAMES:], cut(message, 800)])


class _Watched:
    """The answer, wrapped to see whether it changes its arguments or just hands one back."""

    def __init__(self, function: Function, trains: bool) -> None:
        self.function = function
        self.trains = trains
        self.changed = ""
        self.digests: list[str] = []

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        arguments: dict[Any, Any] = dict(enumerate(args)) | kwargs
        before = {key: _digest(value) for key, value in arguments.items()}
        result = self.function(*args, **kwargs)
        for key, value in arguments.items():
            if (after := _digest(value)) == before[key]:
                continue
            if self.trains and _is_module(value):
                self.digests.append(after)
            else:
                self.changed = self.changed or self._argument_name(key)
        plain = to_plain(result)
        digest = _digest(result if _is_module(result) else plain)
        if digest in before.values():
            digest = "an argument"
        elif isinstance(plain, np.ndarray) and plain.size and (plain == plain.flat[0]).all():
            digest = _digest(plain.flat[0])
        self.digests.append(digest)
        return result

    def _argument_name(self, key: int | str) -> str:
        names = list(inspect.signature(self.function).parameters)
        return key if isinstance(key, str) else names[min(key, len(names) - 1)]


def _is_module(value: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.nn.Module)


def _digest(value: Any) -> str:
    if _is_module(value):
        value = list(value.parameters())
    elif isinstance(value, set):
        value = sorted(value, key=repr)
    text = json.dumps(encode(to_plain(value), decimals=12))
    return hashlib.sha256(text.encode()).hexdigest()[:16]
