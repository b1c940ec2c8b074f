"""From what a search found to notes, each with the score of the hit that it came from."""

import asyncio
from dataclasses import replace

from graphmem.answer import notes
from graphmem.answer.notes import Note
from graphmem.language.names import Person
from graphmem.recall.neighbourhood import MessageNode
from graphmem.recall.pipeline import Findings
from graphmem.recall.ranking import bm25
from graphmem.recall.screening import screen
from graphmem.records import Conclusion, Hit, Lens, Message
from graphmem.store import conclusions, peers
from graphmem.store.conclusions import Source
from graphmem.store.graph import Graph

_MOST_OF_A_MESSAGE = 6


async def of_hits(graph: Graph, found: Findings, hits: list[Hit]) -> dict[Note, float]:
    """A sentence gives the belief drawn from it, if the reader holds one, or else its own words."""
    around, lens = found.around, found.probe.lens
    nodes = [around.messages[hit.item.id] for hit in hits if isinstance(hit.item, Message)]
    drawn = (around.observations.get(key) for node in nodes for key in node.observations)
    beliefs = {node.item.id: node.item for node in drawn if node}
    sources = await conclusions.sources(graph, lens, list(beliefs)) if beliefs else []
    known = {node.item.peer: node.speaker for node in around.messages.values()}
    stated = [hit.item for hit in hits if isinstance(hit.item, Conclusion)]
    people = await people_of(graph, lens, [*beliefs.values(), *stated], known)

    befores = (around.messages.get(node.before or "") for node in nodes)
    askers = await screen(graph, lens, (it.item.id for it in befores if it))

    def of_message(node: MessageNode) -> list[Note]:
        own = [it for it in sources if it.message.id == node.item.id and not it.context]
        held = [beliefs[source.conclusion] for source in own]
        made = [
            notes.of_belief(belief, people[belief.observed], source)
            for belief, source in zip(held, own, strict=True)
        ]
        covered, everyone = {source.start for source in own}, list(people.values())
        quoted = notes.of_message(node.item, node.speaker, everyone)
        made += [note for note in quoted if note.place[1] not in covered]
        made = _closest(made, found.probe.text, node.passage)
        before = around.messages.get(node.before or "")
        if (
            made
            and before
            and before.item.peer != node.item.peer
            and askers.is_open(before.item.id)
        ):
            made[0] = replace(made[0], asked=notes.question_in(before.item, everyone))
        return made

    def scored() -> dict[Note, float]:
        gathered: dict[Note, float] = {}
        for hit in hits:
            if isinstance(hit.item, Message):
                made = of_message(around.messages[hit.item.id])
            elif hit.item.level == "contradiction":
                continue  # It is told with whichever of its sides an answer uses.
            else:
                made = [notes.of_belief(hit.item, people[hit.item.observed])]
            # Whom it is about is settled by other means.
            gathered |= dict.fromkeys(made, hit.score - hit.reasons.get("speaker", 0))
        return gathered

    return await asyncio.to_thread(scored)


async def of_beliefs(graph: Graph, lens: Lens, beliefs: list[Conclusion]) -> list[Note]:
    sources: dict[str, Source] = {}
    for source in await conclusions.sources(graph, lens, [belief.id for belief in beliefs]):
        sources.setdefault(source.conclusion, source)
    people = await people_of(graph, lens, beliefs, {})
    return [notes.of_belief(it, people[it.observed], sources.get(it.id)) for it in beliefs]


async def people_of(
    graph: Graph, lens: Lens, items: list[Conclusion] | list[Message], known: dict[str, Person]
) -> dict[str, Person]:
    """`known`, and whom each belief is about or who wrote each message."""
    wanted = {item.peer if isinstance(item, Message) else item.observed for item in items}
    if missing := sorted(wanted - known.keys()):
        found = await peers.possibly_named(graph, lens.workspace, "", missing)
        return known | {person.id: person for person in found}
    return known


def _closest(made: list[Note], query: str, passage: list[int] | None) -> list[Note]:
    """Of a long message, the notes that share the query's words or lie in its closest passage."""
    if len(made) > _MOST_OF_A_MESSAGE:
        start, end = passage or (0, 0)
        by_words = bm25(query, [note.words for note in made])
        scores = [
            it + (start <= note.place[1] < end) for note, it in zip(made, by_words, strict=True)
        ]
        best = sorted(range(len(made)), key=lambda index: -scores[index])[:_MOST_OF_A_MESSAGE]
        made = [made[index] for index in best]
    return sorted(made, key=lambda note: note.place)
