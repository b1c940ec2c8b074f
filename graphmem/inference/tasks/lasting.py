"""Whether an order is meant for later replies too, or one reply settles it."""

from graphmem.inference.authorship import chance_that
from graphmem.inference.tasks.base import Call, record
from graphmem.text.sentences import one_line

PROMPT = "lasting"
_LEAST = 0.5


async def is_lasting(call: Call, order: str) -> bool:
    schema = record(None, **{"it is": {"enum": ["a rule", "once"]}})
    reply = await call(PROMPT, one_line(order), schema)
    return chance_that(reply, "it is", "a rule", if_untold=1) >= _LEAST
