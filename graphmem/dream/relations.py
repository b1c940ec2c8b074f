"""Joining the entities that beliefs name, by relations that are checked against those beliefs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from graphmem.db.graph import Graph
from graphmem.domain.premises import HeldBelief
from graphmem.domain.relations import Link
from graphmem.inference import catalogue
from graphmem.inference.interfaces import Models, Urgency
from graphmem.inference.tasks import check, connect
from graphmem.inference.tasks.base import Call
from graphmem.inference.tasks.calls import CutOffError, caller
from graphmem.store.beliefs import relations
from graphmem.store.beliefs.dreams import DreamRun
from graphmem.text.mentions import of_peer

_MAX_TOKENS, _ENTAILED = 200, 0.5
_A_NAME_FOLLOWS = re.compile(r"(?:is )?(?:named |called )?[^\W_a-z\d]")


async def connect_entities(
    graph: Graph, models: Models, run: DreamRun, held: Sequence[HeldBelief], most: int
) -> set[HeldBelief]:
    """Returns those that are left for another dream, since only the `most` are read."""
    workspace, call = run.job.workspace, caller(models.dreamer, _MAX_TOKENS, Urgency.IDLE)
    stated = [it for it in held if it.level == "explicit"]
    unread = await relations.unread(graph, workspace, [it.id for it in stated])
    waiting = [it for it in stated if it.id in unread]
    for belief in waiting[:most]:
        known = unread[belief.id] | {run.subject.name: of_peer(run.subject).id}
        ids = _named(belief.claim, known)
        links = await _links(models, call, belief.claim, sorted(ids, key=belief.claim.index))
        write = partial(relations.add, workspace=workspace, belief=belief, subject=run.subject)
        await graph.writing(partial(write, links=links, ids=ids))
    return set(waiting[most:])


def _named(note: str, known: dict[str, str]) -> dict[str, str]:
    """A relative, as in "Ana's sister", is a name only if it opens the note and has no other."""
    found = {name: key for name, key in known.items() if key[0] != "#" and name in note}
    for name, key in known.items():
        rest = note.removeprefix(f"{name} ")
        if key[0] == "#" and rest != note and not _A_NAME_FOLLOWS.match(rest):
            return {name: key} | {it: its for it, its in found.items() if it in rest}
    return found


async def _links(models: Models, call: Call, note: str, names: list[str]) -> list[Link]:
    try:
        found = await connect.links(call, note, names) if len(names) > 1 else []
    except CutOffError:
        return []
    found = [replace(it, role=role_in(note, it)) for it in found]
    if not catalogue.can_read(models.verifier.name, note):
        return [it for it in found if await check.follows(call, note, it.sentence)]
    pairs = [(note, it.sentence) for it in found]
    scores = await models.verifier.entailment(pairs, Urgency.IDLE) if pairs else []
    return [it for it, score in zip(found, scores, strict=True) if score >= _ENTAILED]


def role_in(note: str, link: Link) -> str:
    """As the note has it. A model cuts "best friend" short, and calls Grandpa Ana's watch."""
    role, name = re.escape(link.role), re.escape(link.target)
    if not link.role or link.role not in note:
        return ""
    whole = f"{link.role} {link.type.removeprefix('has ')}"
    if f"{whole} {link.target}" in note:
        return whole
    return link.role if re.search(rf"{role},? {name}\b|{name}\b(?!['’]s)", note) else ""
