"""Notes that no search leads to: about a whole person, or about what was just said."""

from graphmem.answer import gathering, history, notes
from graphmem.answer.notes import Note
from graphmem.context import cards, labels
from graphmem.derive import cues
from graphmem.language.names import Person
from graphmem.policy import topics
from graphmem.policy.rules import WISHES
from graphmem.recall.ranking import bm25
from graphmem.recall.screening import screen
from graphmem.records import Conclusion, Lens, Question
from graphmem.store import conclusions, messages
from graphmem.store.beliefs import Pair
from graphmem.store.filters import compile_filter
from graphmem.store.graph import Graph

SESSION_TOKENS = 4096
_LATEST_BELIEFS, _EVERY, _WISHES = 6, 4, 8
_PEERS_OF_A_WORKSPACE, _MESSAGES_READ = 5, 60


async def of_people(graph: Graph, lens: Lens, people: list[Person]) -> list[Note]:
    """Most telling first, each person in turn. With no `people`, of those who spoke last."""
    latest = await messages.newest(graph, lens, [one.id for one in people], _MESSAGES_READ)
    speakers = await gathering.people_of(graph, lens, latest, {one.id: one for one in people})
    each = []
    for person in people or list(speakers.values())[:_PEERS_OF_A_WORKSPACE]:
        held = await gathering.of_beliefs(graph, lens, await _beliefs(graph, lens, person))
        covered = {note.place[0] for note in held}
        said = (it for it in latest if it.peer == person.id and it.id not in covered)
        quoted = (
            note for it in said for note in notes.of_message(it, person, [*speakers.values()])
        )
        own = [it for it in quoted if not it.aside and cues.OPENS_WITH_SPEAKER.match(it.words)]
        each.append(await history.current(graph, lens, held + own))
    turns = ((turn, note) for its in each for turn, note in enumerate(its))
    return [note for _, note in sorted(turns, key=lambda placed: placed[0])]


async def _beliefs(graph: Graph, lens: Lens, person: Person) -> list[Conclusion]:
    """In the order of a card, with the latest news let in between."""
    pair = Pair(lens, person.id)
    chosen = await pair.first(graph, "most_telling", cards.MAX_LINES, unranked=labels.UNRANKED)
    for place, news in enumerate(await pair.first(graph, "newest", _LATEST_BELIEFS), 1):
        chosen.insert(place * _EVERY, news)
    return list({it.id: it for it in chosen if it.level != "contradiction"}.values())


async def just_said(graph: Graph, question: Question, people: list[Person]) -> list[Note]:
    """Newest first, in the question's session if it has one, and never the question itself."""
    lens = question.lens.held_to(question.session) if question.session else question.lens
    latest = await messages.newest(graph, lens, [one.id for one in people], _EVERY)
    speakers = await gathering.people_of(graph, lens, latest, {one.id: one for one in people})
    allowed = await screen(graph, lens, (it.id for it in latest))
    shown = (it for it in latest if it.content != question.text and allowed.holds_whole(it.id))
    return [notes.whole(it, speakers[it.peer]) for it in shown]


async def of_wishes(graph: Graph, lens: Lens, people: list[Person]) -> list[Note]:
    """How they want to be answered. No word of "Keep it short" need be in a question about that."""
    condition, values = compile_filter({"kind": list(WISHES)}, conclusions.FIELDS)
    held = [
        belief
        for person in people
        for belief in await Pair(lens, person.id, condition, values).first(graph, "newest", _WISHES)
        if belief.level != "contradiction" and topics.count("manner", belief.content)
    ]
    return await history.current(graph, lens, await gathering.of_beliefs(graph, lens, held))


async def closest_in_session(graph: Graph, question: Question, count: int) -> list[str]:
    """Of the latest messages of the question's session: the closest in words, else the newest."""
    if question.session is None:
        return []
    run = (await messages.latest(graph, question.lens, question.session, SESSION_TOKENS))[::-1]
    scores = bm25(question.text, [message.content for message in run])
    ranking = sorted(zip(run, scores, strict=True), key=lambda scored: -scored[1])
    return [message.id for message, _ in ranking[:count]]
