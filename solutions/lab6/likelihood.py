"""How likely a language model finds a text."""

import numpy as np


def sequence_log_prob(logits: np.ndarray, tokens: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Return each sequence's total log-probability, over the tokens that the mask picks.

    Args:
        logits: (n, t, v) floats, of any size. `logits[i, j]` scores `tokens[i, j + 1]`.
        tokens: (n, t) integers from 0 to v - 1.
        mask: (n, t) integers. `tokens[i, j]` counts if `mask[i, j]` is 1, and not if it is 0.
            The token at position 0 never counts, since nothing scores it.

    Returns:
        The (n,) sums of natural logarithms: 0 for a sequence in which no token counts.
    """
    shifted = logits[:, :-1] - logits[:, :-1].max(axis=2, keepdims=True)
    log_totals = np.log(np.exp(shifted).sum(axis=2))
    sequence, position = np.indices(log_totals.shape)
    of_next_token = shifted[sequence, position, tokens[:, 1:]]
    return ((of_next_token - log_totals) * mask[:, 1:]).sum(axis=1)
