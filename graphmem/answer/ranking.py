"""Searching for excerpts, and how well each answers the question."""

from collections import defaultdict
from dataclasses import dataclass, field

from graphmem.answer import evidence
from graphmem.answer.excerpts import Excerpt
from graphmem.answer.question import ReadQuestion
from graphmem.domain.answers import Question
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.messages import Message
from graphmem.domain.search import SearchQuery
from graphmem.engine import Engine
from graphmem.inference import catalogue
from graphmem.inference.interfaces import Urgency
from graphmem.recall.pipeline import Depth, Findings, retrieve
from graphmem.recall.ranking import bm25
from graphmem.store.messages import messages
from graphmem.text.words import terms

# Relevance is the reranker's log odds. Fitted as docs/benchmarks.md says.
LEAST, MOST = -12.0, 10.0
_BESIDE_THE_POINT, TO_THE_POINT = -9.5, -7.0
ANSWERS, _LEAD = 4.0, 4.0
_FAR_BEHIND, _DOUBTFUL = 5.0, -8.0
_WEIGHT = 0.4
_PER_SENTENCE_AWAY = 1.5
_SPEAKER_SHARE = 0.5
_WEIGHED_OF_A_MESSAGE, _WEIGHED_OF_A_REPLY = 24, 3
_REPLY_PENALTY = 3.0
_QUESTION_CHARACTERS = 400


@dataclass
class Ranking:
    """All that was found for one question. `found` has the search's score for each.

    An assistant writes far more than its user, and on the same matters. So unless the question
    `recalls` it, what an unobserved peer said is only among the `replies`, which come second.
    A chatty question misleads the reranker, which therefore reads it `in_short` if it can.
    """

    engine: Engine
    question: Question
    inquiry: ReadQuestion
    recalls: bool = False
    in_short: str = ""
    replies: set[str] = field(default_factory=set)
    found: dict[Excerpt, float] = field(default_factory=dict)
    relevance: dict[Excerpt, float] = field(default_factory=dict)
    _passages: dict[str, list[int]] = field(default_factory=dict)
    _queries: dict[Excerpt, str] = field(default_factory=dict)

    @property
    def _asked(self) -> str:
        return self.in_short or self.inquiry.text

    async def search(
        self, query: str, depth: Depth, hits: int, also: tuple[str, ...] = ()
    ) -> Findings:
        """A later search ranks no higher than the first. The messages `also` are always kept."""
        lens, without = self.question.lens, self.question.without
        search_query = SearchQuery(
            query, lens, None, without=without, named=self.inquiry.named, also=also
        )
        found = await retrieve(self.engine, search_query, depth)
        # What another peer said must be seen, or it cannot be told from the subject's own.
        scores = {
            it.item.id: it.score - (1 - _SPEAKER_SHARE) * it.reasons.get("speaker", 0)
            for it in found.hits
        }
        for reply in await self._replies([it.item for it in found.hits]):
            self.replies.add(reply)
            scores[reply] -= _REPLY_PENALTY
        best = sorted(found.hits, key=lambda hit: -scores[hit.item.id])
        kept = [it.item for at, it in enumerate(best) if at < hits or it.item.id in also]
        excerpts, ended = await evidence.of_findings(self.engine.graph, found, kept)
        for later, earlier in reversed(ended.items()):
            scores[later] = max(scores.get(later, LEAST), scores.get(earlier, LEAST))
        lead = max(scores.values(), default=0) - max(self.found.values(), default=0)
        shift = max(lead + 1, 0) if self.found else 0
        least = min((scores[it.id] for it in kept), default=0)
        pointed = self._asked if query == self.inquiry.text else query
        for excerpt in excerpts:
            score = scores.get(excerpt.item.id, least) - shift
            if score > self.found.get(excerpt, score - 1):
                self.found[excerpt], self._queries[excerpt] = score, pointed
        nodes = found.around.messages
        self._passages |= {key: node.passage for key, node in nodes.items() if node.passage}
        return found

    async def _replies(self, items: list[Message | Conclusion]) -> set[str]:
        meant = {person.id for person in self.inquiry.subjects}
        ids = [it.id for it in items if isinstance(it, Message) and it.peer not in meant]
        if self.recalls or not ids:
            return set()
        return await messages.of_unobserved(self.engine.graph, self.question.lens.workspace, ids)

    def add(self, excerpts: list[Excerpt]) -> None:
        """Those that no search led to, best first. They take turns with the best that one did."""
        cited = {belief.id for excerpt in self.found for belief in excerpt.beliefs}
        tops = sorted({*self.found.values()}, reverse=True) or [0]
        for at, excerpt in enumerate(it for it in excerpts if it.item.id not in cited):
            self.found.setdefault(excerpt, tops[min(at + 1, len(tops) - 1)])

    async def weigh(self, most: int) -> None:
        """Have the reranker read up to `most` more, the likeliest first."""
        runs = sorted(self._by_item(), key=lambda run: -self.found[run[0]])
        new = [it for run in runs for it in self._likeliest(run) if it not in self.relevance][:most]
        self.relevance |= zip(new, await self._relevance(new), strict=True)

    def best(self) -> dict[Excerpt, float]:
        """Best first. A sentence shares in the relevance of those near it."""
        worth = {}
        for run in self._by_item():
            own = [self.relevance.get(excerpt, LEAST) for excerpt in run]
            known = [(at, it) for at, it in enumerate(own) if it > LEAST] or [(0, LEAST)]
            for at, excerpt in enumerate(run):
                near = max(it - _PER_SENTENCE_AWAY * abs(at - other) for other, it in known)
                fit = _WEIGHT * (own[at] + max(near, own[at])) / 2
                worth[excerpt] = self.found[excerpt] + fit
        return dict(sorted(worth.items(), key=lambda scored: (-scored[1], scored[0].order)))

    def outdone(self) -> set[Excerpt]:
        """The replies that are not needed: another statement is to the point, and they are not
        both sure to answer and better than it."""
        stated = (it for it in self.found if it.item.id not in self.replies and not it.is_question)
        top = max((self.relevance.get(it, LEAST) for it in stated), default=LEAST)
        if top < TO_THE_POINT:
            return set()
        sure = {it.item.id for it, own in self.relevance.items() if own > max(top + _LEAD, ANSWERS)}
        return {it for it in self.found if it.item.id in self.replies - sure}

    def stray_guesses(self) -> set[Excerpt]:
        """A dream's guesses that are beside the point. A small model gives them as reasons."""
        guesses = (it for it in self.found if it.is_a_guess)
        return {it for it in guesses if self.relevance.get(it, LEAST) < TO_THE_POINT}

    def stragglers(self) -> set[Excerpt]:
        """The messages that both the search and the reranker put far behind the best."""
        worth = self.best()
        least = max(worth.values(), default=0) - _FAR_BEHIND
        return {
            excerpt
            for run in self._by_item()
            if all(worth[it] < least and self.relevance.get(it, LEAST) < _DOUBTFUL for it in run)
            for excerpt in run
        }

    def asides(self) -> set[Excerpt]:
        """Sentences that the reranker found beside the point, in a message where another is not.

        They cost a small model time, and distract it. A statement that follows the point is kept,
        since it may go on about "it". So is one that alone has some word of the question.
        """
        found = set()
        for run in self._by_item():
            own = [self.relevance.get(excerpt, LEAST) for excerpt in run]
            top = max(own)
            for at, excerpt in enumerate(run):
                is_off = LEAST < own[at] < min(_BESIDE_THE_POINT, top)
                goes_on = at and own[at - 1] >= TO_THE_POINT
                if is_off and (excerpt.is_question or (top >= TO_THE_POINT and not goes_on)):
                    found.add(excerpt)
        kept = (terms(it.words) for it in self.found if it not in found)
        lacking = set(terms(self.inquiry.text)).difference(*kept)
        return {it for it in found if it.is_question or lacking.isdisjoint(terms(it.words))}

    def _by_item(self) -> list[list[Excerpt]]:
        runs = defaultdict[str, list[Excerpt]](list)
        for excerpt in sorted(self.found, key=lambda it: it.order):
            runs[excerpt.item.id].append(excerpt)
        return list(runs.values())

    def _likeliest(self, run: list[Excerpt]) -> list[Excerpt]:
        """Of a long message, what shares the question's words or lies in its closest passage."""
        most = _WEIGHED_OF_A_REPLY if run[0].item.id in self.replies else _WEIGHED_OF_A_MESSAGE
        if len(run) <= most:
            return run
        start, end = self._passages.get(run[0].item.id, (0, 0))
        by_words = bm25(self._asked, [excerpt.quote for excerpt in run])
        scores = {
            it: by + (start <= it.place[1] < end) for it, by in zip(run, by_words, strict=True)
        }
        return sorted(run, key=lambda it: -scores[it])[:most]

    async def _relevance(self, excerpts: list[Excerpt]) -> list[float]:
        """Each is read as if the subject had said it, so that a name neither helps nor hurts."""
        models, asked, named = self.engine.models, self._asked, self.inquiry.named
        pairs = [
            (
                self._queries.get(it, asked)[-_QUESTION_CHARACTERS:],
                f"{it.asked} {(named[0] if named else it.person).name}: {it.words}".strip(),
            )
            for it in excerpts
        ]
        reranker = models.reranker if models and "rerank" not in self.question.without else None
        if pairs and reranker and catalogue.can_read(reranker.name, asked):
            return await reranker.relevance(pairs, Urgency.LOOKUP)
        names = set(terms(" ".join(person.name for person in named)))
        return [_overlap(set(terms(query)) - names, text) for query, text in pairs]


def _overlap(topic: set[str], text: str) -> float:
    return LEAST + (MOST - LEAST) * len(topic & set(terms(text))) / (len(topic) or 1)
