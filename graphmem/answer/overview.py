"""Excerpts that no search leads to: about a whole person, or about what was just said."""

from collections.abc import Sequence

from graphmem.answer import evidence
from graphmem.answer.excerpts import Excerpt
from graphmem.answer.question import ReadQuestion
from graphmem.context.importance import weightiest
from graphmem.db.filters import compile_filter
from graphmem.db.graph import Graph
from graphmem.domain.answers import Question
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.lens import Lens
from graphmem.domain.rules import WISHES
from graphmem.engine import Engine
from graphmem.policy import card_labels, topics
from graphmem.recall.ranking import bm25
from graphmem.store.beliefs import cards, conclusions
from graphmem.store.beliefs.held import Pair
from graphmem.store.messages import messages
from graphmem.text import cues
from graphmem.text.names import Person

SESSION_TOKENS = 4096
_LATEST_BELIEFS, _EVERY, _WISHES, _LIMITS = 6, 4, 8, 3
_PEERS_OF_A_WORKSPACE, _MESSAGES_READ, _RECENT_MESSAGES = 5, 60, 4


async def of_people(graph: Graph, lens: Lens, people: Sequence[Person]) -> list[Excerpt]:
    """Most telling first, each person in turn. With no `people`, of those who spoke last."""
    latest = await messages.newest(graph, lens, [one.id for one in people], _MESSAGES_READ)
    speakers = await evidence.people_of(graph, lens, latest)
    each = []
    for person in people or [*speakers.values()][:_PEERS_OF_A_WORKSPACE]:
        held = await evidence.with_sources(graph, lens, await _beliefs(graph, lens, person))
        covered = {excerpt.item.id for excerpt in held}
        rest = [it for it in latest if it.peer == person.id and it.id not in covered]
        said, _ = await evidence.of_messages(graph, lens, rest)
        each.append([it for it in (*held, *filter(_is_of_speaker, said)) if not it.until])
    turns = ((turn, excerpt) for its in each for turn, excerpt in enumerate(its))
    return [excerpt for _, excerpt in sorted(turns, key=lambda placed: placed[0])]


async def to_respect(engine: Engine, lens: Lens, inquiry: ReadQuestion) -> list[Excerpt]:
    """The limits that advice must keep to, which often share no word with the request."""
    held = []
    for person in inquiry.subjects:
        held += await weightiest(engine, Pair(lens, person.id), inquiry.short_text, _LIMITS)
    return [it for it in await evidence.with_sources(engine.graph, lens, held) if not it.until]


def _is_of_speaker(excerpt: Excerpt) -> bool:
    """For a peer that nothing was derived about, or not yet."""
    if excerpt.pasted or not cues.OPENS_WITH_SPEAKER.match(excerpt.quote):
        return False
    return any(cues.earnest(excerpt.item.content, [(excerpt.place[1], excerpt.end)]))


async def _beliefs(graph: Graph, lens: Lens, person: Person) -> list[Conclusion]:
    """In the order of a card, with the latest news let in between."""
    pair = Pair(lens, person.id)
    chosen = await pair.first(graph, "most_telling", cards.MAX_LINES, unranked=card_labels.UNRANKED)
    for place, news in enumerate(await pair.first(graph, "newest", _LATEST_BELIEFS), 1):
        chosen.insert(place * _EVERY, news)
    return list({it.id: it for it in chosen if it.level != "contradiction"}.values())


async def just_said(graph: Graph, question: Question, people: Sequence[Person]) -> list[Excerpt]:
    """In the question's session if it has one, and never the question itself. Of `people`, one."""
    lens = question.lens.held_to(question.session) if question.session else question.lens
    latest = await messages.newest(graph, lens, [one.id for one in people], _RECENT_MESSAGES)
    said, _ = await evidence.of_messages(
        graph, lens, [m for m in latest if m.content != question.text]
    )
    return [it for it in said if not people or it.item.id == said[0].item.id]


async def of_wishes(graph: Graph, lens: Lens, people: Sequence[Person]) -> list[Excerpt]:
    """How they want to be answered. No word of "Keep it short" need be in a question about that."""
    condition, values = compile_filter({"kind": list(WISHES)}, conclusions.FIELDS)
    held = [
        belief
        for person in people
        for belief in await Pair(lens, person.id, condition, values).first(graph, "newest", _WISHES)
        if belief.level != "contradiction" and topics.count("manner", belief.content)
    ]
    return [it for it in await evidence.with_sources(graph, lens, held) if not it.until]


async def closest_in_session(graph: Graph, question: Question, count: int) -> list[str]:
    """Of the latest messages of the question's session: the closest in words, else the newest."""
    if question.session is None:
        return []
    run = (await messages.latest(graph, question.lens, question.session, SESSION_TOKENS))[::-1]
    run = [message for message in run if message.content != question.text]
    scores = bm25(question.text, [message.content for message in run])
    ranking = sorted(zip(run, scores, strict=True), key=lambda scored: -scored[1])
    return [message.id for message, _ in ranking[:count]]
