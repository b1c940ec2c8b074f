"""How two observations bear on each other, if they do."""

from dataclasses import dataclass, field

from graphmem.inference.catalogue import can_read
from graphmem.inference.interfaces import Models, Urgency
from graphmem.inference.tasks import relate
from graphmem.policy import facets
from graphmem.policy.statements import Statement
from graphmem.revise import conflict_rules
from graphmem.revise.conflict_rules import Proposal, RuleCheck
from graphmem.text.claims import REPORTED, Clause, plain
from graphmem.truth.subgraph import ConflictKind

_FAINT_CONFLICT, _LEAST_CONFLICT, _LEAST_ENTAILMENT = 0.05, 0.3, 0.85
# The generating model's chance of an ending: worth a second look, and needing none.
_LIKELY, _SURE = 0.75, 0.95
# For one statement. Each takes a model's time, and the likeliest candidates come first.
_MOST_QUESTIONS, _MOST_PARAPHRASES = 6, 12
# A denial or a correction rests on words around the two statements, which the model does not see.
_OPEN_TO_VETO = ("changes", "differs")
_STRONGEST_FIRST: tuple[ConflictKind, ...] = ("denies", "changes", "differs", "clashes", "corrects")


@dataclass
class RelationJudge:
    """Asks the models only what a proposal needs, and nothing twice."""

    models: Models
    urgency: Urgency = Urgency.BACKGROUND
    _conflicts: dict[tuple[str, str], float] = field(default_factory=dict)
    _entailments: dict[tuple[str, str], float] = field(default_factory=dict)
    _glances: dict[tuple[str, str], float] = field(default_factory=dict)

    async def conflict_kind(
        self, later: Statement, earlier: Statement, is_near: bool = True
    ) -> ConflictKind | None:
        """What hearing `later` does to `earlier`. The model reads only a pair that `is_near`."""
        if later.stated:
            return None  # A client looks after what it states. Only a message can end that.
        if (opposed := _are_opposed_wishes(later, earlier)) is not None:
            return "differs" if opposed else None
        found = await self._by_rule(later, earlier)
        if found in (None, "corrects") and is_near:
            found = await self._by_model(later, earlier) or found
        return found and _by_whose_word(found, later, earlier)

    async def _by_model(self, later: Statement, earlier: Statement) -> ConflictKind | None:
        """The cheapest check first. Each alone ends too much."""
        if later.claims and all(it.additive and not it.negated for it in later.claims):
            return None
        if _are_two_events(later, earlier):
            return None
        new, old = later.plainly, earlier.plainly
        pairs = (
            ((new, old), (old, new)) if can_read(self.models.verifier.name, f"{old} {new}") else ()
        )
        if pairs and not any([await self._conflict(*it, _FAINT_CONFLICT) for it in pairs]):
            return None
        if (chance := await self._chance(old, new)) < _LIKELY:
            return None
        # At a glance, a small model is sure that a new job ends an old holiday.
        is_sure = chance >= _SURE and earlier.kind != "event"
        found = await relate.conflict_kind(self.models.deriver, old, new, self.urgency, is_sure)
        # A second trip is no other value for the first.
        is_another = found == "differs" and earlier.kind == later.kind == "event"
        return None if is_another and not later.corrects else found

    async def _by_rule(self, later: Statement, earlier: Statement) -> ConflictKind | None:
        proposed = [
            (proposal, _as_read(new, later), _as_read(old, earlier))
            for new in later.beside(earlier)
            for old in earlier.beside(later)
            for proposal in conflict_rules.proposals(new, old)
            if later.corrects or proposal.kind != "corrects"
        ]
        proposed.sort(key=lambda it: (_STRONGEST_FIRST.index(it[0].kind), it[0].proof))
        for proposal, new, old in proposed:
            if not await self._bears_out(proposal, new, old):
                continue
            if proposal.kind not in _OPEN_TO_VETO or await self._chance(old, new) >= 0.5:
                return proposal.kind
        return None

    async def _bears_out(self, proposal: Proposal, new: str, old: str) -> bool:
        proof = proposal.proof
        if proof == RuleCheck.NOTHING:
            return True
        if proof == RuleCheck.ENTAILMENT:
            pair = proposal.teller, proposal.statement
            if pair not in self._entailments and len(self._entailments) < _MOST_PARAPHRASES:
                [self._entailments[pair]] = await self.models.verifier.entailment(
                    [pair], self.urgency
                )
            return self._entailments.get(pair, 0) >= _LEAST_ENTAILMENT
        if proof == RuleCheck.CONFLICT_ONE_WAY:
            return await self._conflict(new, old) or await self._conflict(old, new)
        return await self._conflict(new, old) and await self._conflict(old, new)

    async def _conflict(self, premise: str, claim: str, least: float = _LEAST_CONFLICT) -> bool:
        pair, models = (premise, claim), self.models
        if pair not in self._conflicts:
            if models.contradiction_scorer:
                [self._conflicts[pair]] = await models.contradiction_scorer.conflict(
                    [pair], self.urgency
                )
            else:
                [entailed] = await models.verifier.entailment([pair], self.urgency)
                self._conflicts[pair] = 1 - entailed
        return self._conflicts[pair] >= least

    async def _chance(self, old: str, new: str) -> float:
        """Past its limit of questions, the model overrules nothing."""
        if (old, new) not in self._glances and len(self._glances) < _MOST_QUESTIONS:
            asked = relate.chance_of_ending(self.models.deriver, old, new, self.urgency)
            self._glances[old, new] = await asked
        return self._glances.get((old, new), _LIKELY)


def _are_two_events(later: Statement, earlier: Statement) -> bool:
    """Monday's run stays true after Friday's, though a small model takes one for an update."""
    if later.corrects or not (later.period and earlier.period and earlier.said_at):
        return False
    had_happened = earlier.kind == "event" and earlier.period[1] <= max(earlier.said_at).date()
    return had_happened and earlier.period[1] < later.period[0]


def _are_opposed_wishes(later: Statement, earlier: Statement) -> bool | None:
    """None unless both are about one way of answering, such as its length."""
    if later.wish and earlier.wish and later.about.id == earlier.about.id:
        return facets.are_opposed(later.wish, earlier.wish)
    return None


def _by_whose_word(kind: ConflictKind, later: Statement, earlier: Statement) -> ConflictKind:
    """Hearsay that is filed under its teller would pass for the teller's own word."""
    if earlier.beside(later) is not earlier.claims and not REPORTED.match(later.content):
        return "changes"
    if later.beside(earlier) is not later.claims and not REPORTED.match(earlier.content):
        return "clashes"
    return kind


def _as_read(claim: Clause, statement: Statement) -> str:
    """A clause alone has lost any "It is not true that" before it."""
    alone = len(statement.claims) > 1 or statement.stated
    return claim.text if alone else f"{plain(statement.content, statement.about)}."
