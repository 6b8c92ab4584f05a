"""Grade an object, such as a fitted model, by what it does when it is used.

Without steps, a model is judged by whichever of `predict`, `predict_proba` and `transform` the
reference's has, on the case's first matrix that it takes. A method that gives the reference only
None or the object itself is run but not compared.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from shared.feedback.figures import plain_result
from shared.feedback.tensors import fix_weights, is_module, with_tensors
from shared.feedback.unmet import Unmet

RETURNS_SELF = "returns_self"  # a keyword of a step that is for the check, and not for the method
FIX_WEIGHTS = "<fix weights>"  # the name of a step that is ours, and no method of the object


@dataclass(frozen=True)
class Step:
    """One use of the object that an answer returned: a method is called, or an attribute read."""

    name: str
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)
    is_compared: bool = True  # not so for a step such as `fit`, which only changes the object

    @property
    def keywords(self) -> dict[str, Any]:
        """Return the keyword arguments that the method gets."""
        return {name: value for name, value in self.kwargs.items() if name != RETURNS_SELF}

    def fresh(self) -> "Step":
        """Return this step with new copies of its arguments, as the object is to get them."""
        args, kwargs = with_tensors(copy.deepcopy((self.args, self.kwargs)))
        return replace(self, args=args, kwargs=kwargs)


def behaviour_of(subject: Any, steps: Sequence[Step]) -> dict[str, Any]:
    """Run `steps` on an object, and return what each compared step gave, by its label."""
    if subject is None:
        raise Unmet("It returned None. Is a `return` missing?")
    if isinstance(subject, type):
        raise Unmet(
            f"It returned the class `{subject.__name__}` itself, not an object made from it."
        )
    results = {}
    for label, step in zip(labels(steps), steps, strict=True):
        if step.name == FIX_WEIGHTS:
            if not is_module(subject):
                raise Unmet(f"The check needs an `nn.Module`, and got a {type(subject).__name__}.")
            fix_weights(subject)
            continue
        # `hasattr` alone would pass off a typo inside a property as a missing property.
        if step.name not in dir(subject) and not hasattr(subject, step.name):
            noun = type(subject).__name__
            raise Unmet(f"The check uses `.{step.name}`, which your {noun} does not have.")
        found = getattr(subject, step.name)
        result = found(*step.args, **step.keywords) if callable(found) else found
        if step.kwargs.get(RETURNS_SELF) and result is not subject:
            raise Unmet(f"`.{step.name}` must return the object itself. Is `return self` missing?")
        if step.is_compared:
            # A later step may change the very array or list that this one gave.
            results[label] = None if result is subject else copy.deepcopy(plain_result(result))
    return results


def labels(steps: Sequence[Step]) -> list[str]:
    """Return each step's name, with its number added if the name comes twice."""
    names = [step.name for step in steps]
    return [
        name if names.count(name) == 1 else f"{name} (step {number})"
        for number, name in enumerate(names, 1)
    ]
