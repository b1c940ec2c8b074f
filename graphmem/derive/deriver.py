"""The job that derives one message: all model work first, then one transaction."""

from graphmem.derive import duplicates, echoes, reading, wording
from graphmem.derive.candidates import Passed
from graphmem.engine import Engine
from graphmem.inference.interfaces import Urgency
from graphmem.inference.prompts import load_prompt
from graphmem.jobs.queue import Job, Result
from graphmem.records import Fact
from graphmem.store import observations
from graphmem.store.graph import Transaction
from graphmem.store.observations import Makers


async def derive(engine: Engine, job: Job) -> Result | None:
    graph, models = engine.graph, await engine.loaded_models()
    turn = await observations.turn(graph, job.workspace, job.messages[0])
    if turn is None:
        return None
    limit, instructions = engine.settings.sentences_per_message, job.details.get("instructions")
    read = await reading.read(models, turn, limit, instructions)
    facts = await echoes.without_echoes(graph, models.verifier, turn, read.facts)
    passed = read.passed + ([Passed.ECHO] if len(facts) < len(read.facts) else [])
    texts = [fact.content for fact in facts]
    vectors = await models.embedder.embed_passages(texts, Urgency.BACKGROUND)
    found: dict[str, tuple[Fact, list[float]]] = {}
    for fact, vector in zip(facts, vectors, strict=True):
        found.setdefault(
            await duplicates.node_for(graph, models, turn, fact, vector), (fact, vector)
        )
    makers = Makers(
        model=models.deriver.name,
        prompt=load_prompt(wording.PROMPT).version,
        verifier=models.verifier.name,
        embedder=models.embedder.name,
    )

    async def write(tx: Transaction) -> None:
        # In one order everywhere, so that two workers cannot deadlock over the same facts.
        for node in sorted(found):
            await observations.record(tx, turn, node, *found[node], makers)
        await tx.run(
            "messages.set_outcome",
            workspace=turn.workspace,
            id=turn.message.id,
            state="derived" if found else "nothing_to_learn",
            reason=_reason(bool(found), passed, read.unread),
        )

    return write


def _reason(derived: bool, passed: list[Passed], unread: int) -> str | None:
    if unread:
        return f"{unread} sentences were not read: they are past the sentences_per_message limit."
    if derived:
        return None
    return f"It holds only {'; '.join(dict.fromkeys(passed))}." if passed else "It has no words."
