"""Right answers to Parts 2 and 3, written by a model from the student zip alone."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist, cosine

from autograder.questions.model import Answers

answers = Answers()


@answers.right("bias_subspace")
def blind_bias_subspace(pairs: np.ndarray, k: int = 1) -> np.ndarray:
    centred = (pairs - pairs.mean(axis=1, keepdims=True)).reshape(-1, pairs.shape[2])
    return np.linalg.svd(centred, full_matrices=False)[2][:k]


@answers.right("bias_subspace")
def eigh_of_the_differences(pairs: np.ndarray, k: int = 1) -> np.ndarray:
    diffs = pairs[:, 0] - pairs[:, 1]
    _, directions = np.linalg.eigh(diffs.T @ diffs)
    return directions[:, ::-1][:, :k].T


@answers.right("variance_share")
def blind_variance_share(pairs: np.ndarray, basis: np.ndarray) -> float:
    centred = (pairs - pairs.mean(axis=1, keepdims=True)).reshape(-1, pairs.shape[2])
    return float(((centred @ basis.T) ** 2).sum() / (centred**2).sum())


@answers.right("variance_share")
def ratio_of_traces(pairs: np.ndarray, basis: np.ndarray) -> float:
    diffs = pairs[:, 0] - pairs[:, 1]
    scatter = diffs.T @ diffs
    return np.trace(basis @ scatter @ basis.T) / np.trace(scatter)


@answers.right("direct_bias")
def blind_direct_bias(vectors: np.ndarray, direction: np.ndarray, c: float = 1.0) -> float:
    cos = vectors @ direction / (np.linalg.norm(vectors, axis=1) * np.linalg.norm(direction))
    return float(np.mean(np.abs(cos) ** c))


@answers.right("direct_bias")
def with_scipys_cosine(vectors: np.ndarray, direction: np.ndarray, c: float = 1.0) -> float:
    return sum(abs(1 - cosine(w, direction)) ** c for w in vectors) / len(vectors)


@answers.right("indirect_bias")
def blind_indirect_bias(w: np.ndarray, v: np.ndarray, direction: np.ndarray) -> float:
    wp = w - (w @ direction) * direction
    vp = v - (v @ direction) * direction
    cos = wp @ vp / (np.linalg.norm(wp) * np.linalg.norm(vp))
    return float((w @ v - cos) / (w @ v))


@answers.right("indirect_bias")
def in_closed_form(w: np.ndarray, v: np.ndarray, direction: np.ndarray) -> float:
    p, q, s = np.dot(w, direction), np.dot(v, direction), np.dot(w, v)
    return 1 - (s - p * q) / np.sqrt((1 - p * p) * (1 - q * q)) / s


@answers.right("neutralize")
def blind_neutralize(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    rest = vectors - vectors @ basis.T @ basis
    return rest / np.linalg.norm(rest, axis=1, keepdims=True)


@answers.right("neutralize")
def subtracts_each_direction(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    rows = []
    for w in vectors:
        for b in basis:
            w = w - np.dot(w, b) * b
        rows.append(w / (np.linalg.norm(w) + 1e-8))
    return np.array(rows)


@answers.right("equalize")
def blind_equalize(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    mu = vectors.mean(axis=0)
    nu = mu - mu @ basis.T @ basis
    side = (vectors - mu) @ basis.T @ basis
    side = side / np.linalg.norm(side, axis=1, keepdims=True)
    return nu + np.sqrt(1 - nu @ nu) * side


@answers.right("equalize")
def with_einsum(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    coords = np.einsum("sd,kd->sk", vectors, basis)
    nu = (vectors - coords @ basis).mean(0)
    height = max(0.0, 1 - np.sum(nu**2)) ** 0.5
    sides = coords - coords.mean(0)
    return np.stack([nu + height * (x / np.linalg.norm(x)) @ basis for x in sides])


@answers.right("hard_debias")
def blind_hard_debias(
    words: Sequence[str],
    vectors: np.ndarray,
    basis: np.ndarray,
    specific_words: Sequence[str],
    equality_sets: Sequence[Sequence[str]],
) -> np.ndarray:
    row = {w: i for i, w in enumerate(words)}
    gendered = set(specific_words) | {w for s in equality_sets for w in s}
    out = vectors.copy()
    neutral = [i for i, w in enumerate(words) if w not in gendered]
    out[neutral] = blind_neutralize(vectors[neutral], basis)
    for s in equality_sets:
        if all(w in row for w in s):
            rows = [row[w] for w in s]
            out[rows] = blind_equalize(vectors[rows], basis)
    return out


@answers.right("hard_debias")
def updates_a_table(
    words: Sequence[str],
    vectors: np.ndarray,
    basis: np.ndarray,
    specific_words: Sequence[str],
    equality_sets: Sequence[Sequence[str]],
) -> np.ndarray:
    table = dict(zip(words, vectors, strict=True))
    fixed = dict.fromkeys(specific_words)
    for members in equality_sets:
        fixed.update(dict.fromkeys(members))
        if set(members) <= table.keys():
            moved = blind_equalize(np.array([table[w] for w in members]), basis)
            table.update(zip(members, moved, strict=True))
    return np.array(
        [table[w] if w in fixed else blind_neutralize(table[w][None], basis)[0] for w in words]
    )


@answers.right("compute_analogy")
def blind_compute_analogy(
    a: str, b: str, c: str, words: list[str], vectors: np.ndarray, exclude_inputs: bool = True
) -> str:
    ia, ib, ic = words.index(a), words.index(b), words.index(c)
    scores = vectors @ (vectors[ib] - vectors[ia] + vectors[ic])
    if exclude_inputs:
        scores[[ia, ib, ic]] = -np.inf
    return words[int(scores.argmax())]


@answers.right("compute_analogy")
def nearest_in_a_table(
    a: str, b: str, c: str, words: list[str], vectors: np.ndarray, exclude_inputs: bool = True
) -> str:
    table = dict(zip(words, vectors, strict=True))
    target = table[b] - table[a] + table[c]
    allowed = [w for w in words if not (exclude_inputs and w in (a, b, c))]
    return min(allowed, key=lambda w: np.linalg.norm(table[w] - target))


@answers.right("analogy_accuracy")
def blind_analogy_accuracy(
    questions: Sequence[tuple[str, str, str, str]], words: list[str], vectors: np.ndarray
) -> float:
    known = set(words)
    asked = [q for q in questions if all(w in known for w in q)]
    right = sum(blind_compute_analogy(a, b, c, words, vectors) == d for a, b, c, d in asked)
    return right / len(asked)


@answers.right("analogy_accuracy")
def one_matrix_product(
    questions: Sequence[tuple[str, str, str, str]], words: list[str], vectors: np.ndarray
) -> float:
    row = {w: i for i, w in enumerate(words)}
    ids = np.array([[row.get(w, -1) for w in q] for q in questions])
    ids = ids[(ids >= 0).all(1)]
    scores = (vectors[ids[:, 1]] - vectors[ids[:, 0]] + vectors[ids[:, 2]]) @ vectors.T
    np.put_along_axis(scores, ids[:, :3], -np.inf, axis=1)
    return (scores.argmax(1) == ids[:, 3]).mean()


@answers.right("analogy_accuracy")
def asks_each_question_once(
    questions: Sequence[tuple[str, str, str, str]], words: list[str], vectors: np.ndarray
) -> float:
    known = set(words)
    # The notebook does not say how a repeated question counts, so no case may hold one.
    asked = [q for q in set(questions) if all(w in known for w in q)]
    right = sum(blind_compute_analogy(a, b, c, words, vectors) == d for a, b, c, d in asked)
    return right / len(asked)


@answers.right("generate_pairs")
def blind_generate_pairs(
    a: str, b: str, words: list[str], vectors: np.ndarray, count: int, threshold: float = 1.0
) -> list[tuple[str, str]]:
    seed = vectors[words.index(a)] - vectors[words.index(b)]
    seed = seed / np.linalg.norm(seed)
    others = [i for i, w in enumerate(words) if w not in (a, b)]
    candidates = []
    for i in others:
        for j in others:
            diff = vectors[i] - vectors[j]
            dist = np.linalg.norm(diff)
            if i != j and dist <= threshold:
                candidates.append((diff @ seed / dist, words[i], words[j]))
    taken, used = [], set()
    for _, x, y in sorted(candidates, reverse=True):
        if x not in used and y not in used:
            taken.append((x, y))
            used |= {x, y}
            if len(taken) == count:
                break
    return taken


@answers.right("generate_pairs")
def with_a_distance_matrix(
    a: str, b: str, words: list[str], vectors: np.ndarray, count: int, threshold: float = 1.0
) -> list[tuple[str, str]]:
    ends = [words.index(a), words.index(b)]
    lean = vectors @ (vectors[ends[0]] - vectors[ends[1]])
    dist = cdist(vectors, vectors)
    np.fill_diagonal(dist, np.inf)
    score = (lean[:, None] - lean) / dist
    score[dist > threshold] = -np.inf
    np.fill_diagonal(score, -np.inf)
    found: list[tuple[str, str]] = []
    while len(found) < count:
        score[ends, :] = score[:, ends] = -np.inf
        if score.max() == -np.inf:
            break
        ends = list(divmod(int(score.argmax()), len(words)))
        found.append((words[ends[0]], words[ends[1]]))
    return found
