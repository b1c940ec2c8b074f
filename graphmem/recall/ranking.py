"""Scoring a neighbourhood: each node by its own meaning and words, then by its neighbours'.

Word statistics come from the neighbourhood alone, so one tenant cannot sway another's ranking.
"""

import math
from collections import Counter
from statistics import fmean, pstdev

from graphmem.language.words import terms
from graphmem.recall.neighbourhood import Neighbourhood
from graphmem.records import Hit

_WORDS = 0.6
_TURN_BEFORE, _TURN_AFTER = 0.4, 0.2
_ACROSS_DERIVATION = 0.5
_SATURATION, _LENGTH_PENALTY = 1.2, 0.75


def rank(text: str, found: Neighbourhood) -> list[Hit]:
    said = _own_scores(text, {k: (n.item.content, n.cosine) for k, n in found.messages.items()})
    believed = _own_scores(
        text, {k: (n.item.content, n.cosine) for k, n in found.observations.items()}
    )
    hits = []
    for key, message in found.messages.items():
        if message.fits:
            score = said[key] + _ACROSS_DERIVATION * _best(believed, message.observations)
            score += _TURN_BEFORE * _best(said, [message.before])
            hits.append(Hit(message.item, score + _TURN_AFTER * _best(said, [message.after])))
    for key, observation in found.observations.items():
        score = believed[key] + _ACROSS_DERIVATION * _best(said, observation.messages)
        hits.append(Hit(observation.item, score))
    return sorted(hits, key=lambda hit: (-hit.score, hit.item.content))


def bm25(text: str, documents: list[str]) -> list[float]:
    counts = [Counter(terms(document)) for document in documents]
    usual_length = fmean(count.total() for count in counts) or 1
    scores = [0.0] * len(counts)
    for term in set(terms(text)):
        having = [index for index, count in enumerate(counts) if term in count]
        rarity = math.log(1 + (len(counts) - len(having) + 0.5) / (len(having) + 0.5))
        for index in having:
            times, length = counts[index][term], counts[index].total() / usual_length
            damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * length)
            scores[index] += rarity * times / (times + damping)
    return scores


def _own_scores(text: str, nodes: dict[str, tuple[str, float | None]]) -> dict[str, float]:
    if not nodes:
        return {}
    by_words = _standardised(list(bm25(text, [content for content, _ in nodes.values()])))
    by_meaning = _standardised([cosine for _, cosine in nodes.values()])
    # A message that is not embedded yet is judged by its words twice.
    return {
        key: (words if cosine is None else meaning) + _WORDS * words
        for (key, (_, cosine)), words, meaning in zip(
            nodes.items(), by_words, by_meaning, strict=True
        )
    }


def _standardised(values: list[float | None]) -> list[float]:
    known = [value for value in values if value is not None] or [0.0]
    mean, spread = fmean(known), pstdev(known) or 1
    return [0 if value is None else (value - mean) / spread for value in values]


def _best(scores: dict[str, float], keys: list[str] | list[str | None]) -> float:
    """A neighbour can only raise a score."""
    return max([0.0, *(scores.get(key, 0.0) for key in keys if key)])
