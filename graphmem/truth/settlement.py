"""What a subgraph becomes: each belief as its observer's remaining evidence would have made it."""

from dataclasses import replace

from graphmem.text.sentences import one_line
from graphmem.text.words import terms
from graphmem.truth import contradictions, grounds, timelines
from graphmem.truth.subgraph import Assertion, Belief, Loss, Node, Subgraph


def settled(stored: Subgraph, loss: Loss) -> Subgraph:
    """A new subgraph. A node of the old one's reach that is missing from it is gone."""
    left = (
        _what_is_left(node, loss) for node in stored.nodes.values() if node.id not in loss.nodes
    )
    subgraph = Subgraph({node.id: node for node in left}, set(stored.reach))
    reached = [subgraph.nodes[key] for key in sorted(subgraph.reach & subgraph.nodes.keys())]
    for node in reached:
        if node.content != stored.nodes[node.id].content:
            _undo_lost_edits(subgraph, node)
    inferred = [node for node in reached if not node.is_a_dispute]
    for node in sorted(inferred, key=lambda node: node.depth):
        node.beliefs = [it for peer in node.observers for it in _beliefs(subgraph, node, peer)]
        node.assertions = [_with_enders(subgraph, node, assertion) for assertion in node.assertions]
        node.ended_in = node.assertions[-1].ended_in if node.assertions else ()
        if not node.beliefs:
            del subgraph.nodes[node.id]
    standing = contradictions.contradictions(subgraph)
    for node in reached:
        if node.is_a_dispute:
            del subgraph.nodes[node.id]
    subgraph.nodes |= {node.id: node for node in standing}
    subgraph.reach |= {node.id for node in standing}
    return subgraph


def _undo_lost_edits(subgraph: Subgraph, node: Node) -> None:
    """An edit goes with the words that it took from a lost source, and then ends nothing."""
    left = set(terms(node.content))
    edits = (
        it for it in subgraph.nodes.values() if it.amends == node.id and left >= {*it.borrowed}
    )
    still_edited = {peer for edit in edits for peer in edit.observers}
    node.beliefs = [
        replace(it, revoked_at=None, revoked_as=None)
        if it.revoked_as == "edited" and it.observer not in still_edited
        else it
        for it in node.beliefs
    ]


def _beliefs(subgraph: Subgraph, node: Node, observer: str) -> list[Belief]:
    if node.depth:
        node.beliefs = [it for it in node.beliefs if it.observer != observer] + (
            found := grounds.beliefs_of(subgraph, node, observer)
        )
        if not (found and node.level == "explicit"):
            return found
    return timelines.beliefs_of(subgraph, node, observer)


def _with_enders(subgraph: Subgraph, node: Node, assertion: Assertion) -> Assertion:
    found = timelines.enders(subgraph, node, assertion, None)
    ended = dict.fromkeys(it.assertion.message for it in found)
    retracted = dict.fromkeys(it.assertion.message for it in found if it.because == "retracted")
    return replace(assertion, ended_in=tuple(ended), retracted_in=tuple(retracted))


def _what_is_left(node: Node, loss: Loss) -> Node:
    deleted = [belief for belief in node.beliefs if belief.id in loss.beliefs]

    def still_learned(assertion: Assertion, peer: str) -> bool:
        its = (it.heard_in or (assertion.message,) for it in deleted if it.observer == peer)
        return peer != loss.peer and not any(assertion.message in messages for messages in its)

    heard = [
        replace(it, observers=tuple(peer for peer in it.observers if still_learned(it, peer)))
        for it in node.assertions
        if loss.messages.isdisjoint((it.message, *it.leans_on))
        and (node.id, it.message) not in loss.sayings
    ]
    heard = [assertion for assertion in heard if assertion.observers]
    return replace(
        node,
        content=_wording(node, heard),
        assertions=heard,
        beliefs=[it for it in node.beliefs if it not in deleted and it.observer != loss.peer],
    )


def _wording(node: Node, heard: list[Assertion]) -> str:
    """A fact heard twice has the words of its first source, which must not outlive that source."""
    if len(heard) in (0, len(node.assertions)) or any(it.wording == node.content for it in heard):
        return node.content
    if heard[0].wording:
        return heard[0].wording
    # Sources were once stored without their wording, and then only their own words are left.
    said, left = (set(terms(" ".join(it.quote for it in its))) for its in (node.assertions, heard))
    if (said - left).isdisjoint(terms(node.content)):
        return node.content
    return f"{heard[0].speaker} said: “{one_line(heard[0].quote)}”"
