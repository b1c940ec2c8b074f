"""Answering a question from one peer's memory. What cannot be proved is not said."""

from graphmem.answer import composing, filling, notes, proving, subjects
from graphmem.answer.notes import Note
from graphmem.answer.subjects import Inquiry
from graphmem.engine import Engine
from graphmem.inference.interfaces import Models
from graphmem.language.sentences import sentences
from graphmem.recall.ranking import bm25
from graphmem.recall.search import ranked
from graphmem.records import Answer, Hit, Question
from graphmem.store import handouts, messages
from graphmem.store.graph import Graph

NOT_KNOWN = "That is not known: nothing in memory says so."
SESSION_TOKENS = 4096
_RECENT_MESSAGES_READ = 2


async def ask(engine: Engine, question: Question) -> Answer:
    graph, models, lens = engine.graph, await engine.loaded_models(), question.lens
    inquiry = await subjects.inquiry(graph, question)
    about = [person.id for person in inquiry.subjects] or None
    hits = await ranked(engine, lens, inquiry.text, notes.MOST_BELIEFS, about)
    found = {hit.item.id: hit for hit in await _just_said(graph, question) + hits}
    read = await notes.gather(graph, lens, inquiry, list(found.values()))
    proved = await _proved_sentences(models, inquiry, read, question.instructions) if read else {}
    used = list({id(note): note for proof in proved.values() for note in proof}.values())
    content = " ".join(proved) or NOT_KNOWN
    if question.schema:
        content = await filling.filled(models.answerer, question.schema, inquiry, list(proved))
    await handouts.record(graph, lens.workspace, [note.item for note in used])
    return Answer(
        content=content,
        citations=list(dict.fromkeys(citation for note in used for citation in note.citations)),
        read=list({note.item.id: note.item for note in read}.values()),
    )


async def _just_said(graph: Graph, question: Question) -> list[Hit]:
    """The latest messages of the question's session: the closest in words, else the newest."""
    if question.session is None:
        return []
    run = (await messages.latest(graph, question.lens, question.session, SESSION_TOKENS))[::-1]
    scores = bm25(question.text, [message.content for message in run])
    hits = [Hit(message, score) for message, score in zip(run, scores, strict=True)]
    return sorted(hits, key=lambda hit: -hit.score)[:_RECENT_MESSAGES_READ]


async def _proved_sentences(
    models: Models, inquiry: Inquiry, read: list[Note], instructions: str | None
) -> dict[str, list[Note]]:
    draft = await composing.compose(models.answerer, inquiry, read, instructions) or ""
    proofs = {
        claim: await proving.proof(models.verifier, claim, read) for claim in sentences(draft)
    }
    return {claim: proof for claim, proof in proofs.items() if proof}
