"""An answer that no source states, but that follows from them and from common knowledge."""

from graphmem.inference.tasks.base import NULL, Call, record, words
from graphmem.text.sentences import one_line

PROMPT = "deduce"


async def deduce(call: Call, text: str, longest: int) -> tuple[str, str]:
    """The reason and the answer. Both are empty if nothing follows."""
    sentence = {"anyOf": [words(longest), NULL]}
    reply = await call(PROMPT, text, record(because=sentence, answer=sentence))
    return one_line(reply["because"] or ""), one_line(reply["answer"] or "")
