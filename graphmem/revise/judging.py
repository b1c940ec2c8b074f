"""How two observations bear on each other, if they do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from graphmem.inference.interfaces import Models, Succession, Task, Urgency
from graphmem.inference.prompts import load_prompt
from graphmem.language.words import terms
from graphmem.policy import facets
from graphmem.revise import probing, rivalry
from graphmem.revise.claims import REPORTED, Claim, plain
from graphmem.revise.rivalry import Proof, Proposal
from graphmem.revise.statements import Statement
from graphmem.truth.web import Bearing

PROMPT = "compare"
_LEAST_CONFLICT, _LEAST_ENTAILMENT = 0.3, 0.85
_MATTER = {"type": "string", "maxLength": 40}
_SCHEMA = {
    "type": "object",
    "properties": {"first": _MATTER, "second": _MATTER, "same": {"type": "boolean"}},
    "required": ["first", "second", "same"],
    "additionalProperties": False,
}
_MAX_TOKENS = 60
# For one statement. Each takes a model's time, and the likeliest rivals come first.
_MOST_QUESTIONS, _MOST_PARAPHRASES, _MOST_PROBED = 3, 12, 4
# A denial or a correction rests on words around the two statements, which the probe does not see.
_OPEN_TO_VETO = ("changes", "differs")
_STRONGEST_FIRST: tuple[Bearing, ...] = ("denies", "changes", "differs", "clashes", "corrects")


@dataclass
class Court:
    """Asks the models only what a proposal needs, and nothing twice."""

    models: Models
    urgency: Urgency = Urgency.BACKGROUND
    _conflicts: dict[tuple[str, str], float] = field(default_factory=dict)
    _entailments: dict[tuple[str, str], float] = field(default_factory=dict)
    _matters: dict[tuple[str, str], bool] = field(default_factory=dict)
    _successions: dict[tuple[str, str], Succession] = field(default_factory=dict)

    async def probe(self, statement: Statement, rivals: Sequence[Statement]) -> None:
        """Lets `bearing` go beyond the rules for the first few `rivals` that it could apply to."""
        likely = (
            rival
            for rival in rivals
            if probing.could_end(statement, rival) or probing.could_end(rival, statement)
        )
        await self._probe(statement, list(islice(likely, _MOST_PROBED)))

    async def bearing(self, later: Statement, earlier: Statement) -> Bearing | None:
        """What hearing `later` does to `earlier`."""
        if later.stated:
            return None  # A client looks after what it states. Only a message can end that.
        if (opposed := await self._are_opposed_wishes(later, earlier)) is not None:
            return "differs" if opposed else None
        proposed = [
            (proposal, _as_read(new, later), _as_read(old, earlier))
            for new in later.beside(earlier)
            for old in earlier.beside(later)
            for proposal in rivalry.proposals(new, old)
            if later.corrects or proposal.bearing != "corrects"
        ]
        proposed.sort(key=lambda it: (_STRONGEST_FIRST.index(it[0].bearing), it[0].proof))
        for proposal, new, old in proposed:
            if proposal.bearing in _OPEN_TO_VETO and await self._is_vetoed(later, earlier):
                continue
            if await self._bears_out(proposal, new, old):
                return _by_whose_word(proposal.bearing, later, earlier)
        succession = self._successions.get((later.id, earlier.id))
        probed = succession and probing.bearing(succession, later, earlier)
        return _by_whose_word(probed, later, earlier) if probed else None

    async def _are_opposed_wishes(self, later: Statement, earlier: Statement) -> bool | None:
        """None leaves it to the rules for statements, which cannot take an order apart."""
        new, old = later.wish, earlier.wish
        if not (new and old) or later.about.id != earlier.about.id:
            return None
        if (opposed := facets.are_opposed(new, old)) is not None:
            return opposed
        if later.claims and earlier.claims and "instruction" not in (later.kind, earlier.kind):
            return None
        a, b = (set(terms(it)) - set(terms(later.about.name)) for it in (new, old))
        if 2 * len(a & b) < max(len(a), len(b)):
            return False
        return await self._conflict(new, old) and await self._conflict(old, new)

    async def _probe(self, statement: Statement, rivals: list[Statement]) -> None:
        if rivals and self.models.prober:
            pairs = [(probing.as_read(statement), probing.as_read(rival)) for rival in rivals]
            found = await self.models.prober.successions(pairs, self.urgency)
            for rival, (after, before) in zip(rivals, found, strict=True):
                self._successions[statement.id, rival.id] = after
                self._successions[rival.id, statement.id] = before

    async def _is_vetoed(self, later: Statement, earlier: Statement) -> bool:
        if any(claim.is_past for claim in earlier.claims):
            return False  # To the probe, two moves are two events, and both stay true.
        pair = later.id, earlier.id
        if pair not in self._successions:
            await self._probe(later, [earlier])
        return pair in self._successions and self._successions[pair].odds < probing.VETO_ODDS

    async def _bears_out(self, proposal: Proposal, new: str, old: str) -> bool:
        proof = proposal.proof
        if proof == Proof.NOTHING:
            return True
        if proof == Proof.ENTAILMENT:
            pair = proposal.teller, proposal.statement
            if pair not in self._entailments and len(self._entailments) < _MOST_PARAPHRASES:
                [self._entailments[pair]] = await self.models.verifier.entailment(
                    [pair], self.urgency
                )
            return self._entailments.get(pair, 0) >= _LEAST_ENTAILMENT
        if proof == Proof.CONFLICT_ONE_WAY:
            return await self._conflict(new, old) or await self._conflict(old, new)
        both = await self._conflict(new, old) and await self._conflict(old, new)
        return both and (proof != Proof.SAME_MATTER or await self._same_matter(new, old))

    async def _conflict(self, premise: str, claim: str) -> bool:
        pair, models = (premise, claim), self.models
        if pair not in self._conflicts:
            if models.opposer:
                [self._conflicts[pair]] = await models.opposer.conflict([pair], self.urgency)
            else:
                [entailed] = await models.verifier.entailment([pair], self.urgency)
                self._conflicts[pair] = 1 - entailed
        return self._conflicts[pair] >= _LEAST_CONFLICT

    async def _same_matter(self, new: str, old: str) -> bool:
        pair = min(new, old), max(new, old)
        if pair not in self._matters and len(self._matters) < _MOST_QUESTIONS:
            text = f"First: {old}\nSecond: {new}"
            task = Task(load_prompt(PROMPT), text, _SCHEMA, _MAX_TOKENS, self.urgency)
            reply = await self.models.deriver.generate(task)
            self._matters[pair] = bool(reply and reply.get("same") is True)
        return self._matters.get(pair, False)


def _by_whose_word(bearing: Bearing, later: Statement, earlier: Statement) -> Bearing:
    """Hearsay that is filed under its teller would pass for the teller's own word."""
    if earlier.beside(later) is not earlier.claims and not REPORTED.match(later.content):
        return "changes"
    if later.beside(earlier) is not later.claims and not REPORTED.match(earlier.content):
        return "clashes"
    return bearing


def _as_read(claim: Claim, statement: Statement) -> str:
    """A clause alone has lost any "It is not true that" before it."""
    alone = len(statement.claims) > 1 or statement.stated
    return claim.text if alone else f"{plain(statement.content, statement.about)}."
