"""Everything that is held about one peer, for that peer to see."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from graphmem.capture.events import Event
from graphmem.records import Conclusion, Json, Lens, Message, Paging, Peer, Workspace
from graphmem.store import conclusions, events, holding, peers
from graphmem.store.graph import Graph
from graphmem.store.messages import as_message

_EVERYTHING = Paging(size=2**31 - 1, reverse=True)


@dataclass(frozen=True)
class Dossier:
    """`withheld` counts the beliefs about it that others hold, if they are left out."""

    peer: Peer
    messages: list[Message]
    about: list[Conclusion]
    own: list[Conclusion]
    cards: list[Json]
    awaiting_review: list[holding.Held]
    withheld: int
    events: Sequence[Event] = ()


async def of(graph: Graph, workspace: Workspace, peer: str, sees_all: bool) -> Dossier:
    """With what has ended, and what is hidden only because the workspace now asks for consent."""
    found = await peers.get(graph, workspace, peer)
    whole = replace(conclusions.whole(workspace), consent="inferred")

    async def listed(lens: Lens, **filters: str) -> list[Conclusion]:
        return (await conclusions.page(graph, workspace, filters, _EVERYTHING, lens)).items

    every = about = await listed(whole, observed=peer)
    own = await listed(replace(whole, reader=peer, private="own"), observer=peer)
    cards = await graph.read("consent.cards", workspace=workspace.uid, peer=peer)
    if not sees_all:
        about = [belief for belief in own if belief.observed == peer]
        cards = [card for card in cards if card["observer_id"] == peer]
    said = await graph.read("consent.messages", peer=peer, **asdict(whole))
    waiting = await holding.page(graph, workspace, {"peer_id": peer}, _EVERYTHING)
    its_own = [it for it in waiting.items if getattr(it.write, "observed", peer) == peer]
    calls = await graph.reading(lambda tx: events.of_peer(tx, workspace.uid, peer))
    return Dossier(
        peer=found,
        messages=[as_message(row["item"]) for row in said],
        about=about,
        own=[belief for belief in own if belief.observed != peer],
        cards=cards,
        awaiting_review=its_own,
        withheld=len(every) - len(about),
        events=await graph.reading(lambda tx: events.get_all(tx, whole, calls)),
    )
