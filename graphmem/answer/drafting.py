"""Which task reads a page, by the kind of question."""

from functools import partial

from graphmem.answer import numbers, reading, timing
from graphmem.answer.proof import Prover
from graphmem.answer.reading import Draft
from graphmem.inference.tasks.plan import Kind


async def drafted(prover: Prover, text: str, kind: Kind, brief: bool, longest: int) -> Draft:
    """What code cannot work out is answered in words, of up to `longest` characters."""
    draft, in_words = None, partial(reading.in_words, text=text, brief=brief, longest=longest)
    if kind == Kind.NUMBER:
        draft = await numbers.as_number(prover, text)
    elif kind == Kind.INTERVAL:
        draft = await timing.as_interval(prover, text, in_words)
    elif kind == Kind.ORDER:
        draft = await timing.as_order(prover, text)
    elif kind == Kind.ADVICE and not brief:
        draft = await reading.as_advice(prover, text, longest)
    if draft is None:
        draft = await in_words(prover)
        if draft.claims and kind == Kind.YES_OR_NO:
            draft = await reading.with_later_word(prover, draft)
    return draft
