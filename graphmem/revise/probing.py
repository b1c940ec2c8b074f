"""Where the probe may end a belief that no rule does, and what it then amounts to."""

from graphmem.derive.cues import LAUGHTER
from graphmem.inference.interfaces import Succession
from graphmem.language.words import is_english, terms
from graphmem.revise import paraphrases, rivalry
from graphmem.revise.claims import LONGEST, Claim, plain
from graphmem.revise.slots import slots_of
from graphmem.revise.statements import Statement
from graphmem.truth.web import Bearing

# At the first it ends a belief by itself. Under the second it overrules a rule.
LEAST_ODDS, VETO_ODDS = 2, -2
# After "sorry, I meant", something is known to be wrong.
_ODDS_OF_A_SLIP = 0


def as_read(statement: Statement) -> str:
    return f"{plain(statement.text, statement.about)}."


def is_readable(statement: Statement) -> bool:
    return len(statement.content) <= LONGEST and is_english(statement.content)


def could_end(later: Statement, earlier: Statement) -> bool:
    """Only by word of the same person or thing, and an event only by a denial."""
    if later.stated or not is_readable(later) or LAUGHTER.search(later.content):
        return False
    old, new = earlier.beside(later), later.beside(earlier)
    denies = later.corrects or any(claim.negated and claim.is_past for claim in new)
    states = [it for it in old if denies or _is_open_to(it, later)]
    is_filed_with_it = later.about.id == earlier.about.id
    if not new:
        return bool(states) and is_filed_with_it
    lasting = [it for it in new if not (it.additive or paraphrases.is_passing(it))]
    return any(
        rivalry.could_share_a_subject(a, b) or (is_filed_with_it and not (a.owner and b.owner))
        for a in lasting
        for b in states
    )


def _is_open_to(claim: Claim, later: Statement) -> bool:
    """One of several, such as a child or a hobby, is not ended by word of another."""
    if rivalry.is_one_of_several(claim):
        return not set(claim.terms[claim.verb in claim.terms :]).isdisjoint(terms(later.content))
    return rivalry.is_a_state(claim) or any(slot.value for slot in slots_of(claim))


def bearing(succession: Succession, later: Statement, earlier: Statement) -> Bearing | None:
    if succession.odds < _ODDS_OF_A_SLIP or not could_end(later, earlier):
        return None
    if succession.odds < LEAST_ODDS:
        return "corrects" if later.corrects else None
    if succession.fixed or any(claim.negated and claim.is_past for claim in later.claims):
        return "clashes"
    is_plain = later.claims and not any(it.changed or it.is_past for it in later.claims)
    return "differs" if is_plain else "changes"
