"""Which lines of a message are not its writer's own earnest words."""

from dataclasses import dataclass
from enum import StrEnum

from graphmem.inference.tasks.calling import Call, array, record, words

PROMPT = "voice"
_LONGEST = 60
_UNKNOWN_AUTHOR = "a stranger"


class Voice(StrEnum):
    PLAIN = "plain"
    PASTED = "pasted"
    WORK = "edit"
    FICTION = "invented"
    JOKE = "joke"
    MACHINE = "machine"


@dataclass(frozen=True)
class Voices:
    """The `other` lines, counted from 0, are in that `voice`. A known `author` wrote them."""

    voice: Voice = Voice.PLAIN
    other: frozenset[int] = frozenset()
    author: str = ""


async def voices(call: Call, text: str, lines: int) -> Voices:
    """In two steps, since most messages need only the first."""
    # A small model tells voices apart only once it has said what is going on.
    every = {"enum": [it.value for it in Voice]}
    reply = await call(PROMPT, text, record(doing=words(_LONGEST), holds=every))
    if (voice := Voice(reply["holds"])) == Voice.PLAIN:
        return Voices()
    if lines == 1 and voice != Voice.PASTED:
        return Voices(voice, frozenset([0]))
    fields = {key: {"enum": [value]} for key, value in reply.items()}
    if voice == Voice.PASTED:
        fields["author"] = words(_LONGEST)
    fields["lines"] = array({"enum": [Voice.PLAIN.value, voice.value]}, lines, lines)
    reply = await call(PROMPT, text, record(None, **fields))
    other = frozenset(at for at, it in enumerate(reply["lines"]) if it == voice)
    author = " ".join(reply.get("author", "").split())
    return Voices(voice, other, "" if author == _UNKNOWN_AUTHOR else author)
