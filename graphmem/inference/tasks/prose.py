"""Numbered notes as flowing sentences."""

from collections.abc import Sequence

from graphmem.inference.tasks.base import Call, array, record, source, words
from graphmem.text.sentences import one_line

PROMPT = "prose"
_MOST_JOINED, _LONGEST = 4, 400


async def sentences(call: Call, notes: Sequence[str]) -> list[tuple[list[int], str]]:
    """Each with the places of the notes that it joins."""
    text = "\n".join(f"[{number}] {one_line(note)}" for number, note in enumerate(notes, 1))
    joined = record(notes=array(source(len(notes)), _MOST_JOINED, 1), text=words(_LONGEST))
    reply = await call(PROMPT, text, record(sentences=array(joined, len(notes))))
    return [
        (sorted({number - 1 for number in it["notes"]}), one_line(it["text"]))
        for it in reply["sentences"]
    ]
