"""The dream job: relations, deductions and patterns, for one observer and the peer it observes.

Each attempt is written as it is made, so a run that is cut short goes on where it stopped.
"""

import asyncio
import contextlib
from dataclasses import dataclass, replace
from functools import cached_property

from graphmem.domain import venues
from graphmem.domain.premises import LIKELY, HeldBelief, InferenceDraft, Rejected, attributed
from graphmem.domain.types import Level
from graphmem.dream import deduction, induction, wider_venues
from graphmem.dream.groups import Method, alike
from graphmem.dream.relations import connect_entities
from graphmem.dream.sensitivity import Sensitivity
from graphmem.engine import Engine
from graphmem.inference.authorship import Author
from graphmem.inference.interfaces import Models, Urgency
from graphmem.inference.prompts import load_prompt
from graphmem.inference.tasks import infer, relate
from graphmem.inference.tasks.base import Call
from graphmem.inference.tasks.calls import CutOffError, caller
from graphmem.queue.jobs import Job, Result
from graphmem.revise import reviser
from graphmem.store.beliefs import dreams, promotions
from graphmem.store.beliefs.cards import relabel
from graphmem.store.beliefs.dreams import CalledOffError, DreamRun, Inference
from graphmem.text.words import terms
from graphmem.truth.grounds import LEAST_SUPPORTS

_PROMPTS = {"deductive": infer.PROMPT, "inductive": infer.PATTERN_PROMPT}
_MAX_TOKENS = 120
_SAME_MEANING, _SHARED_WORDS = 0.9, 0.5
_COMPARED = 3


async def dream(engine: Engine, job: Job) -> Result | None:
    if not job.details.get("unasked"):
        await relabel(engine.graph, job)
    if job.details.get("only_card"):
        return None
    with contextlib.suppress(CalledOffError):
        # First, so that one which fails is on record, and is not queued again at once.
        run = await dreams.begin(engine.graph, job)
        await reviser.revise(engine, job)
        return await _Dream(engine, await engine.loaded_models(), run).dreamt()
    return None


@dataclass
class _Dream:
    engine: Engine
    models: Models
    run: DreamRun

    @cached_property
    def _sensitivity(self) -> Sensitivity:
        return Sensitivity(self.models.dreamer, self.run.infer_about, self.run.excluded)

    async def dreamt(self) -> Result:
        read = await self._read()
        new, method = [belief for belief in read if belief.is_new], None
        if new and (suggested := wider_venues.suggestions(read)):
            await promotions.suggest(self.engine.graph, self.run.job.workspace, suggested)
        held = [*filter(_is_usable, read)]
        graph, most = self.engine.graph, self.engine.settings.dream_attempts
        left = await connect_entities(graph, self.models, self.run, held, most)
        if new and self.run.may_infer:
            await self._withdraw_denied(held, new)
            left |= await self._deduce(held, new)
            method = await self._induce(held)
        done = [it for it in new if it not in left]
        return lambda tx: dreams.finish(tx, self.run, len(read), done, method, bool(left))

    async def _read(self) -> list[HeldBelief]:
        """If any is new, with vectors, even where the job that stores them has not run yet."""
        embedder = self.models.embedder
        read = await dreams.premises(self.engine.graph, self.run, embedder.name)
        if not any(it.is_new for it in read):
            return read
        bare = [it.content for it in read if not it.vector]
        made = iter(await embedder.embed_passages(bare, Urgency.IDLE) if bare else [])
        return [it if it.vector else replace(it, vector=next(made)) for it in read]

    async def _withdraw_denied(self, held: list[HeldBelief], new: list[HeldBelief]) -> None:
        """What was only likely gives way to what is said, though its premises still hold."""
        for belief in [it for it in held if not it.is_certain]:
            if await self._is_denied(belief.claim, new):
                held.remove(belief)
                await dreams.withdraw(self.engine.graph, self.run, belief)

    async def _is_denied(self, wording: str, among: list[HeldBelief]) -> bool:
        own = set(terms(wording)) - set(terms(self.run.subject.name))
        near = [it for it in among if it.is_a_case and 2 * len(own & it.terms) >= len(own) > 0]
        for belief in sorted(near, key=lambda it: -len(own & it.terms))[:_COMPARED]:
            if await relate.conflict_kind(self.models.dreamer, wording, belief.claim, Urgency.IDLE):
                return True
        return False

    async def _within_bounds(
        self, draft: InferenceDraft, premises: tuple[HeldBelief, ...], known: HeldBelief | None
    ) -> InferenceDraft:
        """A sensitive wording is not even kept in the dream's record."""
        texts = [draft.wording, *(it.claim for it in premises)] if draft.wording else []
        if any([await self._sensitivity.bars(it) for it in texts]):
            return InferenceDraft(None, rejected=Rejected.SENSITIVE)
        venue = venues.joined(belief.venue for belief in draft.supports)
        narrows = known and not set(venue) <= set(known.venue)
        if not draft.rejected and (narrows or not venues.is_somewhere(venue)):
            return replace(draft, rejected=Rejected.VENUES)
        return draft

    async def _deduce(self, held: list[HeldBelief], new: list[HeldBelief]) -> set[HeldBelief]:
        """Returns the new beliefs that are left for another dream."""
        sets = await asyncio.to_thread(deduction.premise_sets, held, new, self.run.subject)
        allowed = self.engine.settings.dream_attempts
        while sets and allowed:
            allowed -= await self._attempt("deductive", sets.pop(0), held)
        return {premises[0] for premises in sets}

    async def _induce(self, held: list[HeldBelief]) -> Method | None:
        cases = [belief for belief in held if belief.is_a_case]
        if len(cases) < LEAST_SUPPORTS:
            return None
        groups, method = await alike(self.engine.graph.science, cases, self.run.subject)
        for group in groups[: self.engine.settings.dream_attempts]:
            if len(harmless := await self._sensitivity.harmless(group)) >= LEAST_SUPPORTS:
                await self._attempt("inductive", harmless, held)
        return method

    async def _attempt(
        self, level: Level, premises: tuple[HeldBelief, ...], held: list[HeldBelief]
    ) -> bool:
        """False if it was tried before. What it makes joins `held`, so as not to be made again."""
        graph = self.engine.graph
        if await dreams.was_tried(graph, self.run, level, premises):
            return False
        author = Author(self.models.dreamer)
        call = caller(author, _MAX_TOKENS, Urgency.IDLE)
        known = _pattern_of(premises, held) if level == "inductive" else None
        try:
            if known:
                draft = await _extension(call, known, premises)
            elif level == "inductive":
                draft = await induction.draw(call, premises)
            elif await self._sensitivity.harmless(premises) != premises:
                draft = InferenceDraft(None, rejected=Rejected.SENSITIVE)
            else:
                draft = await deduction.draw(call, self.models.verifier, premises)
        except CutOffError:
            draft = InferenceDraft(None, rejected=Rejected.NOTHING)
        if not (draft.rejected or known) and await self._is_known(draft, held):
            draft = replace(draft, rejected=Rejected.KNOWN)
        is_a_guess = draft.is_likely and not draft.rejected
        if is_a_guess and await self._is_denied(str(draft.wording), held):
            draft = replace(draft, rejected=Rejected.DENIED)
        draft = await self._within_bounds(draft, premises, known)
        finding = Inference(level, premises, draft, known.id if known else None)
        if not (draft.rejected or known):
            finding = await self._worded(finding, author.name)
        if made := await dreams.record(graph, self.run, finding):
            held.append(made)
        return True

    async def _is_known(self, draft: InferenceDraft, held: list[HeldBelief]) -> bool:
        """Whether a belief says all that the draft does."""
        own = set(terms(str(draft.wording)))
        near = [it for it in held if len(own & it.terms) >= _SHARED_WORDS * len(own)]
        near = [belief for belief in near if belief not in draft.supports]
        for belief in sorted(near, key=lambda it: (len(own ^ it.terms), it.id))[:_COMPARED]:
            pair = belief.claim, str(draft.wording)
            if (await self.models.verifier.entailment([pair], Urgency.IDLE))[0] >= _SAME_MEANING:
                return True
        return False

    async def _worded(self, finding: Inference, model: str) -> Inference:
        models, draft = self.models, finding.draft
        content = attributed(str(draft.wording), draft.supports)
        content += LIKELY * draft.is_likely
        [vector] = await models.embedder.embed_passages([content], Urgency.IDLE)
        makers = {
            "model": model,
            "prompt": load_prompt(_PROMPTS[finding.level]).version,
            "verifier": models.verifier.name,
        }
        return replace(
            finding, content=content, vector=vector, embedder=models.embedder.name, makers=makers
        )


def _is_usable(belief: HeldBelief) -> bool:
    """Not what lapses with its session, or belongs in a project's docs."""
    is_of_a_project = belief.kind == "project_fact" and belief.venue
    return belief.is_usable and not (is_of_a_project or "session" in venues.as_fields(belief.venue))


async def _extension(
    call: Call, pattern: HeldBelief, group: tuple[HeldBelief, ...]
) -> InferenceDraft:
    others = tuple(belief for belief in group if belief.belief not in pattern.premises)
    supports = await induction.supports_of(call, pattern.claim, others)
    return InferenceDraft(pattern.claim, supports, rejected=None if supports else Rejected.KNOWN)


def _pattern_of(group: tuple[HeldBelief, ...], held: list[HeldBelief]) -> HeldBelief | None:
    """The pattern that half of the group supports already, and that the rest may join."""
    beliefs = {belief.belief for belief in group}
    patterns = (it for it in held if it.level == "inductive" and it.attribution == "inferred")
    return next((it for it in patterns if 2 * len(beliefs & set(it.premises)) >= len(group)), None)
