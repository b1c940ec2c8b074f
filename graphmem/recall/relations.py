"""Following the relations that a reader believes in, from what a query names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from graphmem.db.graph import Graph
from graphmem.domain.lens import Lens
from graphmem.domain.relations import EntityRelation, relatives
from graphmem.store.beliefs import relations
from graphmem.text.entities import possible_keys
from graphmem.text.names import Person

_POSSESSIVE = re.compile(r"\bmy \w|\w['’]s \w", re.IGNORECASE)
_LONGEST_CHAIN, _MOST_RELATED = 3, 8


@dataclass(frozen=True)
class Walk:
    """What is known of "my husband" is often said of "Tom", so `text` gets his name.

    `related` are the names one step on from those in it, such as that of Tom's employer.
    """

    text: str
    related: Sequence[str] = ()


async def walk(
    graph: Graph, lens: Lens, text: str, named: Sequence[Person], speaker: str | None
) -> Walk:
    """`speaker` is the peer who says "my". Each round is a step of "my husband's sister"."""
    if not lens.reader:
        return Walk(text)
    peers = [*filter(None, [speaker]), *(it.id for it in named)] if _POSSESSIVE.search(text) else []
    for _ in range(_LONGEST_CHAIN):
        held = await relations.held(graph, lens, peers, possible_keys(text))
        before, text = text, _with_relatives(text, held, speaker)
        if text == before:
            break
    # A peer is related to too much for a step from it to mean anything.
    related = (it.target.name for it in held if not (it.source.peer_id or it.target.peer_id))
    return Walk(text, [*dict.fromkeys(related)][:_MOST_RELATED])


def _with_relatives(text: str, held: Sequence[EntityRelation], speaker: str | None) -> str:
    for (source, role), target in relatives(held).items():
        is_mine = speaker and source.peer_id == speaker
        owner = re.escape(source.name) + "['’]s" + ("|my" if is_mine else "")
        found = re.search(rf"\b(?:{owner}) {re.escape(role)}\b(?!-)", text, re.IGNORECASE)
        if found and target.name not in text:
            text = f"{text[: found.end()]} {target.name}{text[found.end() :]}"
    return text
