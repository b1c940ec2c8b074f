"""The jobs that embed new messages."""

from collections.abc import Mapping

from graphmem.db.graph import Transaction
from graphmem.queue import jobs

_MOST_CHARACTERS, _CHARACTERS_OF_A_PART, _MESSAGES_OF_A_PART = 100_000, 10_000, 64


def is_bulk(lengths: Mapping[str, int]) -> bool:
    return sum(lengths.values()) > _MOST_CHARACTERS


async def add(
    tx: Transaction, workspace: str, session: str, lengths: Mapping[str, int], is_backlog: bool
) -> None:
    """`lengths` are by message. Much text is cut into parts, which any new message can pass."""
    if not is_bulk(lengths):
        marks = {"in_bulk": True} if sum(lengths.values()) > _CHARACTERS_OF_A_PART else {}
        whole = jobs.new("embed", workspace, session, [*lengths], **marks)
        return await jobs.add(tx, [whole], jobs.BACKLOG * is_backlog)
    parts, room = list[list[str]](), 0
    for message, length in lengths.items():
        if length > room or not parts or len(parts[-1]) == _MESSAGES_OF_A_PART:
            parts, room = [*parts, []], _CHARACTERS_OF_A_PART
        parts[-1].append(message)
        room -= length
    made = [jobs.new("embed", workspace, session, it, in_bulk=True) for it in parts]
    return await jobs.add(tx, made, jobs.BACKLOG)
