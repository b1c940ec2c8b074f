"""What the model may call at the deeper levels. Each tool takes a query, and gives notes."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass, replace

from graphmem.answer import gathering, history
from graphmem.answer.levels import SHALLOW
from graphmem.answer.notes import Note
from graphmem.answer.subjects import Inquiry
from graphmem.engine import Engine
from graphmem.language.names import display_name
from graphmem.language.words import terms
from graphmem.recall.neighbourhood import grow
from graphmem.recall.pipeline import Depth, Findings, retrieve
from graphmem.recall.probe import Probe
from graphmem.records import Hit, Message, Question
from graphmem.store import conclusions

Scored = dict[Note, float]

_OWN_HITS, _RIVAL_HITS = 16, 6
_TURNS_AROUND = 3
_SESSIONS_IN_A_TIMELINE = 8
_MOST_WITNESSES = 30


@dataclass(frozen=True)
class Toolbox:
    """All of them see through the question's lens."""

    engine: Engine
    question: Question
    inquiry: Inquiry

    async def find(
        self, query: str, depth: Depth = SHALLOW, also: tuple[str, ...] = ()
    ) -> Findings:
        lens, without = self.question.lens, self.question.without
        probe = Probe(
            query, lens, None, without=without, named=(*self.inquiry.subjects,), also=also
        )
        return await retrieve(self.engine, probe, depth)

    async def notes_of(self, found: Findings) -> Scored:
        """From the best hits of the subjects, and from a few of anyone else."""
        subjects = {person.id for person in self.inquiry.subjects}
        own = [hit for hit in found.hits if not subjects or _whose(hit) in subjects]
        rivals = [hit for hit in found.hits if subjects and _whose(hit) not in subjects]
        given = [hit for hit in found.hits if hit.item.id in found.probe.also]
        hits = {hit.item.id: hit for hit in own[:_OWN_HITS] + rivals[:_RIVAL_HITS] + given}
        return await self._gathered(found, list(hits.values()))

    async def _gathered(self, found: Findings, hits: list[Hit], with_past: bool = False) -> Scored:
        graph, with_past = self.engine.graph, with_past or history.asks_of_the_past(self.inquiry)
        scored = await gathering.of_hits(graph, found, hits)
        return await history.brought_up_to_date(graph, found, scored, with_past)

    async def search(self, query: str) -> Scored:
        return await self.notes_of(await self.find(query))

    async def anyones(self, query: str) -> Scored:
        """Whomever they are about, and whether or not they still hold."""
        found = await self.find(query)
        return await self._gathered(found, found.hits[: _OWN_HITS + _RIVAL_HITS], with_past=True)

    async def timeline(self, query: str) -> Scored:
        """The best match of each session, with its day."""
        found, firsts = await self.find(query), dict[str | None, Hit]()
        for hit in found.hits:
            if len(firsts) < _SESSIONS_IN_A_TIMELINE:
                firsts.setdefault(hit.item.session, hit)
        scored = await self._gathered(found, list(firsts.values()), with_past=True)
        return {replace(note, shows_day=True): score for note, score in scored.items()}

    async def messages_around(self, query: str) -> Scored:
        """The turns on either side of the best match, each scored a little below the last."""
        found, graph = await self.find(query), self.engine.graph
        best = next(
            ((it.item, it.score) for it in found.hits if isinstance(it.item, Message)), None
        )
        if best is None:
            return {}
        centre, score = best
        stretch = {"first": centre.seq - _TURNS_AROUND, "last": centre.seq + _TURNS_AROUND}
        place = asdict(found.probe.lens) | stretch | {"session": centre.session}
        ids = [row["id"] for row in await graph.read("messages.around", **place)]
        await graph.reading(lambda tx: grow(tx, found.probe, found.around, ids, []))
        turns = (found.around.messages[key].item for key in ids if key in found.around.messages)
        hits = [Hit(turn, score - abs(turn.seq - centre.seq)) for turn in turns]
        return await self._gathered(found, hits)

    async def chain(self, query: str) -> Scored:
        """What the best matching belief rests on, and what rests on it."""
        found, graph = await self.find(query, replace(SHALLOW, folded=False)), self.engine.graph
        best = next((hit for hit in found.hits if not isinstance(hit.item, Message)), None)
        if best is None:
            return {}
        lens = found.probe.lens
        sources = await conclusions.sources(graph, lens, [best.item.id])
        ids = [source.message.id for source in sources]
        await graph.reading(lambda tx: grow(tx, found.probe, found.around, ids, []))
        said = [source.message for source in sources if source.message.id in found.around.messages]
        hits = [Hit(message, best.score) for message in said]
        hits += [Hit(it, best.score) for it in await conclusions.linked(graph, lens, best.item.id)]
        return await self._gathered(found, hits or [best])

    async def who_knows(self, query: str) -> Scored:
        """The best matching statement, with those who were there to hear it."""
        scored = await self.search(query)
        said = (note for note in scored if note.citations[-1].type == "message")
        asked = set(terms(query))
        note = max(
            said, key=lambda it: (scored[it], len(asked & set(terms(it.words)))), default=None
        )
        if note is None:
            return {}
        place = asdict(self.question.lens) | {"ids": [note.place[0]]}
        rows = await self.engine.graph.read("perspectives.witnesses", **place)
        present = {row["peer"]: display_name(row["peer"], row["name"]) for row in rows}
        names = sorted(present.values())[:_MOST_WITNESSES]
        absent = [one.name for one in self.inquiry.subjects if one.id not in present]
        words = f"{' and '.join(names)} heard that {note.text}"
        words += f" {' and '.join(absent)} did not hear that." if absent else ""
        heard = replace(note, words=words, voice="", asked="", place=(f"heard {note.place[0]}", 0))
        return {heard: scored[note]}


TOOLS: dict[str, Callable[[Toolbox, str], Awaitable[Scored]]] = {
    "search": Toolbox.search,
    "timeline": Toolbox.timeline,
    "messages_around": Toolbox.messages_around,
    "chain": Toolbox.chain,
    "who_knows": Toolbox.who_knows,
}


def _whose(hit: Hit) -> str:
    return hit.item.peer if isinstance(hit.item, Message) else hit.item.observed
