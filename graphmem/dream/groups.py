"""Groups of beliefs that are alike: nearest neighbours first, and then communities among those."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np

from graphmem.db.science import Science
from graphmem.domain.premises import HeldBelief
from graphmem.text.claims import MONTH
from graphmem.text.names import Person
from graphmem.text.words import stems_of, terms
from graphmem.truth.grounds import LEAST_SESSIONS, LEAST_SUPPORTS

Method = Literal["louvain", "components"]

NEIGHBOURS = 3
_LEAST_COSINE = 0.2
_MOST_WORDS, _ENOUGH_FOR_A_MEAN = 500, 10
_LARGEST_GROUP = 6


async def alike(
    science: Science, held: Sequence[HeldBelief], subject: Person
) -> tuple[list[tuple[HeldBelief, ...]], Method]:
    """Those that could support a pattern and have something new, the closest knit first."""
    vectors = features(held, subject)
    labels = await science.communities(vectors.tolist(), NEIGHBOURS, _LEAST_COSINE)
    method: Method = "components" if labels is None else "louvain"
    labels = components(vectors) if labels is None else labels
    found: dict[tuple[HeldBelief, ...], float] = {}
    free = set(range(len(held)))
    for label in sorted(set(labels)):
        left = [index for index in sorted(free) if labels[index] == label]
        while len(left) >= LEAST_SUPPORTS:
            core, closeness = _core(vectors, left, free, held)
            left = [index for index in left if index not in core]
            group = sorted((held[index] for index in core), key=lambda it: (it.since, it.id))
            if is_enough(group) and any(belief.is_new for belief in group):
                found[tuple(group)] = closeness
                free -= set(core)
    return sorted(found, key=lambda group: (-found[group], group[0].id)), method


def features(held: Sequence[HeldBelief], subject: Person) -> np.ndarray:
    """Half meaning and half shared words, without what all beliefs about one peer share."""
    meanings = _normalised(np.array([belief.vector for belief in held], dtype=float))
    meanings -= meanings.sum(axis=0) / (len(held) + _ENOUGH_FOR_A_MEAN / len(held))
    dull = {*terms(subject.name), *stems_of("empty"), *terms(MONTH.replace("|", " "))}
    uses = Counter(term for it in held for term in sorted(it.terms - dull) if not term.isdigit())
    shared = [(term, count) for term, count in uses.most_common(_MOST_WORDS) if count > 1]
    rarity = np.log([1 + len(held) / count for _, count in shared])
    words = np.array([[term in it.terms for term, _ in shared] for it in held]) * rarity
    return _normalised(np.hstack([_normalised(meanings), _normalised(words)]))


def _normalised(rows: np.ndarray) -> np.ndarray:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))


def is_enough(supports: Sequence[HeldBelief]) -> bool:
    sessions = {belief.session for belief in supports if belief.session}
    return len(supports) >= LEAST_SUPPORTS and len(sessions) >= LEAST_SESSIONS


def components(vectors: np.ndarray) -> list[int]:
    """Without the plugin: those who are among each other's nearest neighbours belong together."""
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -1)
    nearest = [set(np.argsort(-row)[:NEIGHBOURS].tolist()) for row in cosines]
    labels = list(range(len(vectors)))
    for first, others in enumerate(nearest):
        for second in (
            it for it in others if first in nearest[it] and cosines[first, it] >= _LEAST_COSINE
        ):
            kept, joined = labels[first], labels[second]
            labels = [kept if label == joined else label for label in labels]
    return labels


def _core(
    vectors: np.ndarray, members: list[int], free: set[int], held: Sequence[HeldBelief]
) -> tuple[list[int], float]:
    """The most central member and the `free` ones closest to it, in whichever community.

    One message is one piece of evidence.
    """
    among = vectors[members] @ vectors[members].T
    centre = members[int(np.sort(among)[:, -_LARGEST_GROUP:].mean(axis=1).argmax())]
    cosines, core, said = vectors @ vectors[centre], [centre], {*held[centre].messages}
    for index in sorted(free - {centre}, key=lambda it: (-cosines[it], it)):
        is_close = cosines[index] >= _LEAST_COSINE
        if len(core) < _LARGEST_GROUP and is_close and said.isdisjoint(held[index].messages):
            core.append(index)
            said.update(held[index].messages)
    return core, float(cosines[core].mean())
