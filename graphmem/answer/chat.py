"""Answering a question from one peer's memory. What cannot be proved is not said."""

from graphmem.answer import composing, notes, proving, subjects
from graphmem.answer.notes import Note
from graphmem.answer.subjects import Inquiry
from graphmem.engine import Engine
from graphmem.inference.interfaces import Models
from graphmem.language.sentences import sentences
from graphmem.recall.search import ranked
from graphmem.records import Answer, Lens, Question, Workspace
from graphmem.store import handouts

NOT_KNOWN = "That is not known: nothing in memory says so."


async def ask(engine: Engine, workspace: Workspace, question: Question) -> Answer:
    graph, models = engine.graph, await engine.loaded_models()
    lens = Lens(workspace.uid, question.asker, question.sessions)
    inquiry = await subjects.inquiry(graph, workspace.uid, question)
    about = [person.id for person in inquiry.subjects] or None
    hits = await ranked(engine, lens, inquiry.text, notes.MOST_BELIEFS, about)
    read = await notes.gather(graph, lens, inquiry, hits)
    proved = await _proved_sentences(models, inquiry, read) if read else {}
    used = list({id(note): note for proof in proved.values() for note in proof}.values())
    await handouts.record(graph, workspace.uid, [note.item for note in used])
    return Answer(
        content=" ".join(proved) or NOT_KNOWN,
        citations=list(dict.fromkeys(citation for note in used for citation in note.citations)),
        read=list({note.item.id: note.item for note in read}.values()),
    )


async def _proved_sentences(
    models: Models, inquiry: Inquiry, read: list[Note]
) -> dict[str, list[Note]]:
    draft = await composing.compose(models.answerer, inquiry, read) or ""
    proofs = {
        claim: await proving.proof(models.verifier, claim, read) for claim in sentences(draft)
    }
    return {claim: proof for claim, proof in proofs.items() if proof}
