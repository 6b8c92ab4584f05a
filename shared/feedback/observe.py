"""Call an answer on one case, and record what happened as plain data."""

import copy
import hashlib
import inspect
import json
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np

from shared.feedback.behaviour import Step, behaviour_of
from shared.feedback.effects import EFFECTS, arguments_afterwards
from shared.feedback.error_site import ALONE, ErrorSite
from shared.feedback.figures import own_figures, pictures_of, plain_result, with_axes
from shared.feedback.packing import is_lazy, repackings, unrolled
from shared.feedback.plot_data import is_drawn
from shared.feedback.tensors import is_module, with_tensors
from shared.feedback.tracebacks import explain, own_lines
from shared.feedback.unmet import Unmet
from shared.feedback.values import decode, encode, to_plain

# The checks.py of released zips may import Unmet from this module, so it must stay imported here.

Function = Callable[..., Any]
AN_ARGUMENT = "an argument"
MAX_RESULT_BYTES = 1_000_000  # of one case's outcome, as JSON
MAX_REPACKINGS = 8
MAX_REPACKED_CHARACTERS = 50_000
_TEXTS = ("error", "detail", "changed", "digest", "place")
# The errors of a case that the process did not live to answer.
OUT_OF_TIME, OUT_OF_MEMORY, CRASHED = "OutOfTime", "MemoryError", "Crashed"


@dataclass(frozen=True)
class Outcome:
    """What one call did."""

    value: Any = None
    error: str = ""  # the exception's class
    detail: str = ""  # its traceback: the student's own text
    changed: str = ""  # the argument that the call changed
    digest: str = ""  # the same for two calls that returned the same, or both an argument
    site: ErrorSite = field(default_factory=ErrorSite)
    place: str = ""  # the student's lines that led to an `Unmet`
    # The values that it would have had if packed otherwise, where `value` cannot tell.
    repacked: dict[str, Any] = field(default_factory=dict)

    @property
    def raised(self) -> bool:
        """Return True if the call ended in an error, other than a check's rejection."""
        return self.error not in ("", "Unmet")

    @property
    def was_stopped(self) -> bool:
        """Return True if a limit or a crash ended the call."""
        return self.error in (OUT_OF_TIME, OUT_OF_MEMORY, CRASHED)

    @property
    def is_stub(self) -> bool:
        """Return True if the call met a `raise NotImplementedError` with no code around it."""
        is_alone = self.site.raise_position == ALONE or not self.site.statement
        return self.error == "NotImplementedError" and is_alone

    def to_json(self, decimals: int | None = None) -> dict[str, Any]:
        """Return the outcome for `json.dumps`, with its value rounded to `decimals`."""
        data = {"value": encode(self.value, decimals)}
        data |= {name: getattr(self, name) for name in _TEXTS if getattr(self, name)}
        if self.site != ErrorSite():
            data["site"] = vars(self.site)
        if self.repacked:
            data["repacked"] = {way: encode(value) for way, value in self.repacked.items()}
        return data

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Outcome":
        """Read an outcome, which a student's code could have written, as plain data only."""
        ways = list(data.get("repacked", {}).items())[:MAX_REPACKINGS]
        return cls(
            to_plain(decode(data["value"])),
            site=ErrorSite.from_json(data["site"]) if "site" in data else ErrorSite(),
            repacked={way: to_plain(decode(value)) for way, value in ways},
            **{name: str(data.get(name, "")) for name in _TEXTS},
        )


def observe(
    function: Function,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    call: Function | None = None,
    trains: bool = False,
    steps: Sequence[Step] = (),
    draws: bool = False,
) -> Outcome:
    """Run `function` on a copy of the arguments, through the question's `call` if it has one."""
    watched = _Watched(function, trains, [step.fresh() for step in steps], draws)
    with quietly(draws):
        try:
            value = result_of(watched, *copy.deepcopy((args, kwargs)), call)
            outcome = Outcome(value, digest=watched.digest)
        except Unmet as unmet:
            outcome = Outcome(error="Unmet", detail=str(unmet), place=own_lines(unmet))
        except (Exception, SystemExit) as error:
            name, site = type(error).__name__, ErrorSite.of(error)
            outcome = Outcome(error=name, detail=explain(error), site=site)
        if len(watched.results) == 1 and not (trains or steps or draws or call in EFFECTS.values()):
            outcome = replace(outcome, repacked=_repacked(watched.results[0], args, kwargs, call))
    if call in EFFECTS.values():  # what it returned says nothing of its work
        is_idle = call is arguments_afterwards and not watched.changed
        outcome = replace(outcome, digest=AN_ARGUMENT if is_idle else digest_of(outcome.value))
    return replace(outcome, changed="" if call is arguments_afterwards else watched.changed)


@contextmanager
def quietly(draws: bool) -> Iterator[None]:
    """Run a block with no warnings, and with no figure of another case open."""
    with warnings.catch_warnings(), np.errstate(all="ignore"), own_figures(draws):
        warnings.simplefilter("ignore")
        yield


class _Strictness:
    """The warnings that the notebook has turned into errors, which an answer may catch."""

    def __init__(self) -> None:
        self._errors: dict[str, Any] = {k: v for k, v in np.geterr().items() if v == "raise"}
        has_errors = any(action == "error" for action, *_ in warnings.filters)
        self._filters = list(warnings.filters) if has_errors else []

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Run a block with those warnings raised as errors again."""
        with warnings.catch_warnings(record=True):
            cast(list[Any], warnings.filters)[:0] = self._filters
            # NumPy gives a filter nothing to act on unless it warns.
            with np.errstate(all="warn" if self._filters else None, **self._errors):
                yield


def result_of(
    function: Function, args: tuple[Any, ...], kwargs: dict[str, Any], call: Function | None
) -> Any:
    """Call `function`, through `call` if there is one, and return the result as plain data."""
    args, kwargs = with_tensors((args, kwargs))
    args = tuple(map(with_axes, args))
    kwargs = {name: with_axes(value) for name, value in kwargs.items()}
    return plain_result(call(function, *args, **kwargs) if call else function(*args, **kwargs))


def what_counts(returned: Any, steps: Sequence[Step], draws: bool) -> Any:
    """Return what an answer is judged by: its object's behaviour, its figure or its result."""
    if steps:
        return behaviour_of(returned, steps)
    return pictures_of(returned) if draws else returned


def _repacked(
    returned: Any, args: tuple[Any, ...], kwargs: dict[str, Any], call: Function | None
) -> dict[str, Any]:
    """Return what the question would have seen under each repacking of a returned value.

    Only the question's `call` is replayed. The answer is not run again.
    """
    if not call and not is_lazy(returned):
        return {}
    values = {}
    with suppress(Exception):  # a generator runs the student's code, and may raise anything
        for way, result in unrolled(returned) if is_lazy(returned) else repackings(returned):
            with suppress(Exception):  # most are rejected
                value = result_of(_returning(result), *copy.deepcopy((args, kwargs)), call)
                values[way] = value
    is_small = len(json.dumps(encode(values))) <= MAX_REPACKED_CHARACTERS
    return values if is_small else {}


def _returning(result: Any) -> Function:
    return lambda *args, **kwargs: result


class _Watched:
    """The answer, wrapped to see whether it changes its arguments or just hands one back."""

    def __init__(
        self, function: Function, trains: bool, steps: Sequence[Step], draws: bool
    ) -> None:
        self.function = function
        self.trains = trains
        self.steps = steps
        self.draws = draws
        self.changed = ""
        self.results: list[Any] = []
        self._digests: list[str] = []
        self._strictness = _Strictness()

    @property
    def digest(self) -> str:
        """Return one digest of all that the answer returned during the case."""
        return AN_ARGUMENT if set(self._digests) == {AN_ARGUMENT} else digest_of(self._digests)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        arguments: dict[Any, Any] = dict(enumerate(args)) | kwargs
        for number, step in enumerate(self.steps):
            arguments[number, step.name] = [step.args, step.kwargs]
        arguments = {key: value for key, value in arguments.items() if not is_drawn(value)}
        before = {key: digest_of(value) for key, value in arguments.items()}
        with self._strictness.applied():
            returned = self.function(*args, **kwargs)
        result = what_counts(returned, self.steps, self.draws)
        self.results.append(result)
        for key, value in arguments.items():
            if (after := digest_of(value)) == before[key]:
                continue
            if self.trains and is_module(value):
                self._digests.append(after)
            else:
                self.changed = self.changed or self._argument_name(key)
        plain = plain_result(result)
        digest = digest_of(result if is_module(result) else plain)
        if digest in before.values():
            digest = AN_ARGUMENT
        elif isinstance(plain, np.ndarray) and plain.size and (plain == plain.flat[0]).all():
            digest = digest_of(plain.flat[0])
        self._digests.append(digest)
        return result

    def _argument_name(self, key: int | str | tuple[int, str]) -> str:
        if isinstance(key, tuple):
            return f"the argument of {key[1]}"
        names = list(inspect.signature(self.function).parameters)
        return key if isinstance(key, str) else names[min(key, len(names) - 1)]


def digest_of(value: Any, decimals: int = 12) -> str:
    """Return a short hash that is the same for equal values, or for modules with equal weights."""
    if is_module(value):
        value = list(value.parameters())
    with np.errstate(all="ignore"):
        text = repr(_hashable(to_plain(value), decimals))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _hashable(plain: Any, decimals: int) -> Any:
    """Return a plain value with each array as a hash of its bytes, which is quicker than text."""
    if isinstance(plain, np.ndarray):
        if plain.dtype.kind == "f":
            plain = np.where(np.isnan(plain), np.nan, plain.round(decimals) + 0.0)  # one NaN, one 0
        return plain.shape, plain.dtype.kind, hashlib.sha256(plain.tobytes()).digest()
    if isinstance(plain, list):
        return [_hashable(item, decimals) for item in plain]
    if isinstance(plain, dict):
        return {key: _hashable(item, decimals) for key, item in plain.items()}
    return encode(plain, decimals)
