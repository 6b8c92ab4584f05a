"""Torch tensors in a case's arguments, and torch modules as answers.

A case holds its tensors as arrays, so that only the process that calls an answer loads torch.

If the reference starts with random weights, every answer's are set to the same fixed numbers,
paired by shape and by order within a shape, and `.eval()` is called. A function that returns a
module is treated alike, unless it is given data: it may have trained the module, so its docstring
must state the seed.
"""

import sys
from collections import Counter
from typing import Any

import numpy as np


class StoredTensor(np.ndarray):
    """An array in a case's arguments that reaches the answer as a torch tensor."""


def is_tensor(value: Any) -> bool:
    """Return True for a torch tensor, without importing torch."""
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def is_module(value: Any) -> bool:
    """Return True for an `nn.Module`, without importing torch."""
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.nn.Module)


def array_of(tensor: Any) -> np.ndarray:
    """Return a tensor's values. NumPy has no bfloat16, so every narrow float is widened."""
    is_narrow = tensor.is_floating_point() and tensor.element_size() < 4
    return np.asarray((tensor.float() if is_narrow else tensor).detach().cpu().numpy())


def with_tensors(value: Any) -> Any:
    """Return a case's arguments with a new tensor in the place of each `StoredTensor`."""
    if isinstance(value, StoredTensor):
        import torch

        return torch.from_numpy(np.array(value))
    if type(value) in (list, tuple):
        return type(value)(map(with_tensors, value))
    if type(value) is dict:
        return {key: with_tensors(item) for key, item in value.items()}
    return value


def fix_weights(module: Any) -> None:
    """Give a module's parameters fixed values, and put it in evaluation mode.

    The values depend on a parameter's shape and on its rank among those of that shape. So two
    modules with the same layers compute the same, whatever those are called.
    """
    import torch

    seen: Counter[tuple[int, ...]] = Counter()
    with torch.no_grad():
        for parameter in module.parameters():
            shape = tuple(parameter.shape)
            seen[shape] += 1
            # NumPy promises that this generator's numbers never change.
            values = np.random.RandomState([seen[shape], *shape]).normal(size=shape)
            inputs = np.prod(shape[1:])  # of each unit, so that deep layers do not saturate
            parameter.copy_(torch.as_tensor(values / np.sqrt(inputs)))
    module.eval()
