"""How two observations bear on each other, if they do."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from graphmem.inference.interfaces import Models, Task, Urgency
from graphmem.inference.prompts import load_prompt
from graphmem.language.names import Person
from graphmem.revise import rivalry
from graphmem.revise.claims import REPORTED, Claim, claims_in, plain
from graphmem.revise.rivalry import Proof, Proposal
from graphmem.revise.slots import slots_of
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
_MOST_QUESTIONS, _MOST_PARAPHRASES = 3, 12
_STRONGEST_FIRST: tuple[Bearing, ...] = ("denies", "changes", "differs", "clashes", "corrects")


@dataclass(frozen=True)
class Statement:
    """An explicit observation. One that `corrects` came with words such as "sorry, I meant"."""

    id: str
    content: str
    about: Person
    corrects: bool = False
    stated: bool = False

    @cached_property
    def claims(self) -> list[Claim]:
        # Clients write "Likes tea" or "The user likes tea", and mean the observed peer.
        text = _naming(self.content, self.about) if self.stated else self.content
        return claims_in(text, self.about)

    def beside(self, other: "Statement") -> list[Claim]:
        """What was said of Felix before he became a peer is filed under whoever said it."""
        first = self.claims[0] if self.claims else None
        is_another = other.about.name != self.about.name
        if (
            first
            and is_another
            and re.match(rf"{re.escape(other.about.name)}\b", first.subject_text)
        ):
            return claims_in(plain(self.content, self.about), other.about)
        return self.claims

    @property
    def slot(self) -> str | None:
        """Statements with the same one are compared, however far apart their vectors are."""
        return next((slot.key for claim in self.claims for slot in slots_of(claim)), None)


@dataclass
class Court:
    """Asks the models only what a proposal needs, and nothing twice."""

    models: Models
    urgency: Urgency = Urgency.BACKGROUND
    _conflicts: dict[tuple[str, str], float] = field(default_factory=dict)
    _entailments: dict[tuple[str, str], float] = field(default_factory=dict)
    _matters: dict[tuple[str, str], bool] = field(default_factory=dict)

    async def bearing(self, later: Statement, earlier: Statement) -> Bearing | None:
        """What hearing `later` does to `earlier`."""
        if later.stated:
            return None  # A client looks after what it states. Only a message can end that.
        proposed = [
            (proposal, _as_read(new, later), _as_read(old, earlier))
            for new in later.beside(earlier)
            for old in earlier.beside(later)
            for proposal in rivalry.proposals(new, old)
            if later.corrects or proposal.bearing != "corrects"
        ]
        proposed.sort(key=lambda it: (_STRONGEST_FIRST.index(it[0].bearing), it[0].proof))
        for proposal, new, old in proposed:
            if await self._bears_out(proposal, new, old):
                return _by_whose_word(proposal.bearing, later, earlier)
        return None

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


def _naming(content: str, about: Person) -> str:
    for opening in ("The user", "User", about.name):
        if content.casefold().startswith(opening.casefold()):
            return about.name + content[len(opening) :]
    first = content.partition(" ")[0].lower()
    is_a_verb = first.endswith("s") or first.endswith("ed")
    return f"{about.name} {content[:1].lower()}{content[1:]}" if is_a_verb else content
