"""The relations that a note states between the names in it."""

from collections.abc import Sequence

from graphmem.domain.relations import TYPES, Link
from graphmem.inference.tasks.base import Call, array, record, words
from graphmem.text.sentences import one_line

PROMPT = "connect"
_MOST_LINKS = 3


async def links(call: Call, note: str, names: Sequence[str]) -> list[Link]:
    name = {"enum": [*names]}
    fields = {"from": name, "link": {"enum": [*TYPES]}, "to": name}
    schema = record(links=array(record({"role": words(30)}, **fields), _MOST_LINKS))
    reply = await call(PROMPT, f"{one_line(note)}\nNames: {'; '.join(names)}", schema)
    found = (Link(it["from"], it["link"], it["to"], it.get("role", "")) for it in reply["links"])
    return [it for it in dict.fromkeys(found) if it.source != it.target]
