"""Scoring a neighbourhood: a weighted sum of each node's own signals and its neighbours'.

Word statistics come from the neighbourhood alone, so one tenant cannot sway another's ranking.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from statistics import fmean

from graphmem.domain.answers import Hit
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.messages import Message
from graphmem.domain.search import SearchQuery
from graphmem.inference import catalogue
from graphmem.store.search.entry_points import TOLD_WITHIN
from graphmem.store.search.neighbourhood import FoundMessage, FoundObservation, Neighbourhood
from graphmem.text import dates
from graphmem.text.words import identifiers, pairs_of_characters, stems_of, terms

Signals = dict[str, float]
Terms = Callable[[str], list[str]]

# Meaning and words are in standard deviations of the neighbourhood, as is what neighbours pass.
# The rest run from 0 to 1. docs/benchmarks.md says which were fitted, and how.
WEIGHTS: Signals = {
    "meaning": 1.0,
    "words": 0.4,
    "identifier": 12.0,
    "speaker": 2.2,
    "date": 5.5,
    "tells_when": 2.2,
    "entity": 0.6,
    "length": 2.5,
    "opening": 1.1,
    "reply": 0.75,
    "turn_before": 0.35,
    "turn_after": 0.25,
    "turns_nearby": 0.4,
    "session": 0.6,
    "derivation": 0.25,
}
# Among few nodes no match stands out by much, and mere length would outweigh it.
_NODES_FOR_FULL_LENGTH_WEIGHT = 100
_SATURATION, _LENGTH_PENALTY = 1.2, 0.75
_HALVED_AFTER_DAYS = 5
_FULL_LENGTH_TERMS, _CHARACTERS_READ = 20, 1000
_ASKS_WHEN = re.compile(r"\W*(?:when|how long)\b", re.IGNORECASE)


def rank(search_query: SearchQuery, found: Neighbourhood) -> list[Hit]:
    hits = []
    for item, signals in signals_of(search_query, found):
        reasons = {name: WEIGHTS[name] * value for name, value in signals.items() if value}
        hits.append(Hit(item, math.fsum(reasons.values()), reasons))
    return sorted(hits, key=lambda hit: (-hit.score, hit.item.content))


def signals_of(
    search_query: SearchQuery, found: Neighbourhood
) -> Iterator[tuple[Message | Conclusion, Signals]]:
    nodes: dict[str, FoundMessage | FoundObservation] = {**found.messages, **found.observations}
    texts = {key: (it.item.content, it.cosine) for key, it in nodes.items()}
    matches = _matches(search_query, texts, found.terms_of)
    for key, its in nodes.items():
        if not set(search_query.code).isdisjoint(its.entities):
            matches[key]["identifier"] = 1.0  # It names the same code, by whatever spelling.
    scores = _weighed(matches)
    talk = _Conversation([node.item for node in found.messages.values()], scores)
    named = {person.id for person in search_query.named}
    entities = set(search_query.entities)
    crowding = min(len(found.messages) / _NODES_FOR_FULL_LENGTH_WEIGHT, 1)
    closeness = {key: _closeness(search_query, node.item) for key, node in found.messages.items()}
    for key, node in found.messages.items():
        if node.fits:
            message = node.item
            own = {
                "speaker": float(message.peer in named),
                "date": closeness[key],
                "entity": float(not entities.isdisjoint(node.entities)),
                "length": crowding * _fullness(message, found.terms_of),
                "opening": crowding / math.sqrt(message.seq),
                "tells_when": _tells_when(search_query, message),
                "derivation": _best(scores, node.observations),
            }
            around = {} if "conversation" in search_query.without else talk.around(message)
            yield message, matches[key] | own | around
    for key, belief in found.observations.items():
        own = {
            "speaker": float(belief.item.observed in named),
            "date": _best(closeness, belief.messages),
            "entity": float(not entities.isdisjoint(belief.entities)),
            "tells_when": _tells_when(search_query, belief.item),
            "length": crowding,  # A belief is short because all else was cut from it.
            # One that a client stated is its own source, and its own setting.
            "derivation": _best(scores, belief.messages or [key]),
        }
        setting = max(talk.of_session(belief.item.session)["session"], scores[key])
        session = {} if "conversation" in search_query.without else {"session": setting}
        yield belief.item, matches[key] | own | session


class _Conversation:
    """What the turns around a message add to it. They can only raise its score."""

    def __init__(self, messages: list[Message], scores: Signals) -> None:
        self._scores = {(m.session, m.seq): max(scores[m.id], 0) for m in messages}
        self._questions = {(m.session, m.seq) for m in messages if "?" in m.content}
        self._sessions: dict[str | None, float] = defaultdict(float)
        for (session, _), score in self._scores.items():
            self._sessions[session] = max(self._sessions[session], score)

    def around(self, message: Message) -> Signals:
        def at(step: int) -> float:
            return self._scores.get((message.session, message.seq + step), 0)

        replies = (message.session, message.seq - 1) in self._questions
        near = {"reply" if replies else "turn_before": at(-1), "turn_after": at(1)}
        return near | {"turns_nearby": max(at(-2), at(2))} | self.of_session(message.session)

    def of_session(self, session: str | None) -> Signals:
        return {"session": self._sessions[session]}


def _fullness(message: Message, terms_of: Terms) -> float:
    telling = set(terms_of(message.content[:_CHARACTERS_READ])) - stems_of("empty")
    return min(len(telling) / _FULL_LENGTH_TERMS, 1)


def _tells_when(search_query: SearchQuery, item: Message | Conclusion) -> float:
    said_at = item.created_at if isinstance(item, Message) else item.since
    text = item.content[:_CHARACTERS_READ]
    return float(bool(_ASKS_WHEN.match(search_query.text) and dates.mentions(text, said_at.date())))


def _closeness(search_query: SearchQuery, message: Message) -> float:
    """1 if it was said in a period that the query names, or speaks of one. Less if said after."""
    day, best = message.said_on, 0.0
    spoken_of = dates.mentions(message.content, day) if search_query.periods else []
    for first, last in search_query.periods:
        for start, end in (mention.period for mention in spoken_of):
            if start <= last and first <= end and end - start <= last - first + TOLD_WITHIN:
                return 1.0
        if day >= first:
            best = max(best, 0.5 ** (max((day - last).days, 0) / _HALVED_AFTER_DAYS))
    return best


def bm25(text: str, documents: list[str], terms_of: Terms = terms) -> list[float]:
    if not documents:
        return []
    counts = [_counted(document, terms_of) for document in documents]
    usual_length = fmean(count.total() for count in counts) or 1
    scores = [0.0] * len(counts)
    for term in _counted(text, terms_of):
        having = [index for index, count in enumerate(counts) if term in count]
        rarity = math.log(1 + (len(counts) - len(having) + 0.5) / (len(having) + 0.5))
        for index in having:
            times, length = counts[index][term], counts[index].total() / usual_length
            damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * length)
            scores[index] += rarity * times / (times + damping)
    return scores


def _counted(text: str, terms_of: Terms) -> Counter[str]:
    return Counter(terms_of(text) + pairs_of_characters(text))


def _matches(
    search_query: SearchQuery, nodes: dict[str, tuple[str, float | None]], terms_of: Terms
) -> dict[str, Signals]:
    if not nodes:
        return {}
    text, understood = (
        search_query.wording,
        catalogue.can_read(search_query.model or "", search_query.text),
    )
    by_words = _standardised(list(bm25(text, [content for content, _ in nodes.values()], terms_of)))
    by_meaning = _standardised([cosine for _, cosine in nodes.values()])
    wanted = identifiers(text)
    return {
        key: {
            # Where there is no vector to trust, the words count twice.
            "meaning": meaning if cosine is not None and understood else words,
            "words": words,
            "identifier": len(wanted & identifiers(content)) / len(wanted) if wanted else 0,
        }
        for (key, (content, cosine)), words, meaning in zip(
            nodes.items(), by_words, by_meaning, strict=True
        )
    }


def _weighed(matches: dict[str, Signals]) -> Signals:
    """What passes to neighbours. An identifier does not: only what holds it is wanted."""
    return {
        key: sum(WEIGHTS[name] * its[name] for name in ("meaning", "words"))
        for key, its in matches.items()
    }


def _standardised(values: list[float | None]) -> list[float]:
    known = [value for value in values if value is not None] or [0.0]
    mean = fmean(known)
    spread = 1 if min(known) == max(known) else math.sqrt(fmean((it - mean) ** 2 for it in known))
    return [0 if value is None else (value - mean) / spread for value in values]


def _best(scores: dict[str, float], keys: list[str]) -> float:
    """A neighbour can only raise a score."""
    return max([0.0, *(scores.get(key, 0.0) for key in keys)])
