"""The job that derives one message: all model work first, then one transaction."""

from functools import partial

from graphmem.db.graph import Graph, Transaction
from graphmem.derive import duplicates, echoes, reader
from graphmem.derive.skips import SkipReason
from graphmem.domain import venues
from graphmem.domain.beliefs import Fact
from graphmem.domain.rules import NO_CONSENT
from graphmem.engine import Engine
from graphmem.inference.interfaces import Models, Urgency
from graphmem.inference.prompts import load_prompt
from graphmem.inference.tasks.read import PROMPT
from graphmem.policy.statements import Statement
from graphmem.queue import jobs
from graphmem.queue.jobs import Job, Result
from graphmem.revise import reviser
from graphmem.store.beliefs import observations, rederivation, settlement
from graphmem.store.beliefs.comparisons import Comparison, record
from graphmem.store.beliefs.observations import Provenance, Turn, set_outcome
from graphmem.store.messages import code_links
from graphmem.store.tenancy import ledger
from graphmem.store.tenancy.ledger import LedgerCounts
from graphmem.truth.subgraph import Loss

_WINDOWS_OF_A_LONG_MESSAGE = 2


async def derive(engine: Engine, job: Job) -> Result | None:
    graph, models = engine.graph, await engine.loaded_models()
    turn = await observations.turn(graph, job.workspace, job.messages[0])
    if turn is None:
        return None
    if not turn.is_welcome:
        return partial(set_outcome, turn, "skipped", NO_CONSENT)
    limit, instructions = engine.settings.sentences_per_message, job.details.get("instructions")
    is_long = turn.message.token_count > _WINDOWS_OF_A_LONG_MESSAGE * models.reading_profile.window
    pause = partial(engine.turns.give_way, job, models.reading_slots) if is_long else None
    read = await reader.read(models, turn, limit, instructions, pause)
    await engine.turns.wait_for_earlier(job)  # What they said must be there to compare with.
    former = await graph.reading(partial(rederivation.past, turn=turn)) if turn.is_again else None
    facts, echoed = await _worth_keeping(graph, models, turn, read.facts, former)
    passed = read.passed + ([SkipReason.ECHO] if echoed else [])
    unlike = former.worded_here if former else set()
    texts = [fact.content for fact in facts]
    vectors = await models.embedder.embed_passages(texts, Urgency.BACKGROUND)
    found: dict[str, tuple[Fact, list[float]]] = {}
    for fact, vector in zip(facts, vectors, strict=True):
        node = await duplicates.node_for(graph, models, turn, fact, vector, unlike)
        found.setdefault(node, (fact, vector))
    tally = await ledger.read(graph, turn.workspace) if found else LedgerCounts()
    comparisons = await _compared(graph, models, turn, found)
    makers = partial(
        Provenance,
        prompt=load_prompt(PROMPT).version,
        verifier=models.verifier.name,
        embedder=models.embedder.name,
    )

    async def learn(tx: Transaction) -> bool:
        # What another worker added meanwhile was not among the candidates.
        undisturbed = (await ledger.lock(tx, turn.workspace)).lessons == tally.lessons
        # A user may have had a say meanwhile.
        past = await rederivation.past(tx, turn) if turn.is_again else None
        kept = {node: it for node, it in found.items() if past is None or past.allows(it[0])}
        for node, (fact, vector) in kept.items():
            made_by = makers(model=read.authors[fact.content])
            await observations.add(tx, turn, node, fact, vector, made_by)
        await _link_to_code(tx, turn, kept)
        await record(tx, turn.workspace, comparisons, complete=undisturbed)
        outdated = past.replaceable - kept.keys() if past else set()
        loss = Loss(sayings=frozenset((node, turn.message.id) for node in outdated))
        change = await settlement.settle(tx, turn.workspace, [*kept, *outdated], loss)
        await ledger.note_lesson(tx, turn.workspace)
        if not undisturbed:
            await jobs.add(tx, [jobs.new("revise", turn.workspace, messages=job.messages)])
        has_others = past is not None and any(it["node"] not in outdated for it in past.sayings)
        return has_others or not change.after.nodes.keys().isdisjoint(kept)

    async def write(tx: Transaction) -> None:
        learned = (bool(found) or turn.is_again) and await learn(tx)
        await rederivation.note_echoes(tx, turn.workspace, echoed)
        reason = _reason(learned, [SkipReason.FORGOTTEN] if found else passed, read.unread)
        await set_outcome(turn, "derived" if learned else "nothing_to_learn", reason, tx)

    return write


async def _worth_keeping(
    graph: Graph,
    models: Models,
    turn: Turn,
    facts: list[Fact],
    former: rederivation.EarlierReading | None,
) -> tuple[list[Fact], list[Fact]]:
    """And the echoes. A sentence that was news when it was first read is none."""
    allowed = [fact for fact in facts if former is None or former.allows(fact)]
    unchecked = [fact for fact in allowed if not (former and former.gave(fact))]
    news = await echoes.without_echoes(graph, models.verifier, turn, unchecked)
    echoed = [fact for fact in unchecked if fact not in news]
    return [fact for fact in allowed if fact not in echoed], echoed


async def _link_to_code(
    tx: Transaction, turn: Turn, found: dict[str, tuple[Fact, list[float]]]
) -> None:
    repo = venues.as_fields(turn.venue).get("repo")
    said = [{"id": node, "content": it.content, "repo": repo} for node, (it, _) in found.items()]
    await code_links.link(tx, turn.workspace, "Observation", said)


async def _compared(
    graph: Graph, models: Models, turn: Turn, found: dict[str, tuple[Fact, list[float]]]
) -> list[Comparison]:
    said: list[Statement] = []
    comparisons = []
    for node, (fact, vector) in found.items():
        about, corrects = turn.person(fact.about), fact.corrects
        kind, said_at = turn.sorted(fact).kind, (turn.message.created_at,)
        new = Statement(node, fact.content, about, corrects, False, kind, said_at, fact.period)
        comparisons.append(await reviser.compare(graph, models, turn.workspace, new, vector, said))
        said.append(new)
    return comparisons


def _reason(derived: bool, passed: list[SkipReason], unread: int) -> str | None:
    if unread:
        return f"{unread} sentences were not read: they are past the sentences_per_message limit."
    if derived:
        return None
    return f"It holds only {'; '.join(dict.fromkeys(passed))}." if passed else "It has no words."
