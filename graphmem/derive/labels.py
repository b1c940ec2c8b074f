"""What a workspace's policy needs the model to say of a fact."""

from dataclasses import replace

from graphmem.derive.skips import SkipReason
from graphmem.domain.beliefs import Fact
from graphmem.domain.rules import WISHES
from graphmem.inference.tasks import classify, keep
from graphmem.inference.tasks.base import Call
from graphmem.store.beliefs.observations import Turn


async def labelled(
    call: Call, turn: Turn, fact: Fact, instructions: str | None
) -> Fact | SkipReason:
    """`instructions` are the operator's."""
    guidance = " ".join(filter(None, [instructions, keep.ban_on(turn.rules.excluded_topics)]))
    if guidance and not await keep.is_kept(call, guidance, fact.claim):
        return SkipReason.EXCLUDED
    # Only a wish can reach an agent at work, so only there does it matter whether it is private.
    if fact.kind in WISHES:
        fact = replace(fact, life_area=await classify.life_area(call, fact.sentence or fact.claim))
    if categories := turn.rules.categories:
        fact = replace(fact, category=await classify.category(call, categories, fact.claim))
    return fact
