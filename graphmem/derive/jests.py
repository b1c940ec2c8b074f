"""Jokes about oneself. Laughter alone is no sign of one: people laugh at their real news too."""

from graphmem.derive import cues
from graphmem.derive.candidates import Candidate
from graphmem.inference.interfaces import Models, Urgency
from graphmem.revise.claims import claims_in
from graphmem.revise.slots import slots_of
from graphmem.store.observations import Turn

ODDS_WITH_LAUGHTER, ODDS_WITHOUT = 1, 3


async def is_a_jest(models: Models, candidate: Candidate, turn: Turn) -> bool:
    """Asked only where someone laughs, or where it would end a belief."""
    text = candidate.said.text
    if not (models.prober and candidate.english) or candidate.amends or candidate.is_reply:
        return False
    laughs = bool(cues.LAUGHTER.search(turn.message.content))
    claims = claims_in(f"{turn.speaker.name} said: “{text}”", turn.speaker)
    if not cues.FIRST_PERSON.search(text) or not (laughs or any(map(slots_of, claims))):
        return False
    [odds] = await models.prober.jests([text], Urgency.BACKGROUND)
    return odds >= (ODDS_WITH_LAUGHTER if laughs else ODDS_WITHOUT)
