"""A fact heard twice is one node, unless it holds in two venues."""

from collections.abc import Collection

from graphmem.db.graph import Graph
from graphmem.domain.beliefs import Fact
from graphmem.domain.ids import fingerprint
from graphmem.inference.interfaces import Models, Urgency
from graphmem.store.beliefs import observations
from graphmem.store.beliefs.observations import Turn
from graphmem.text.words import specifics, terms, words

_MIN_SHARED_WORDS = 0.5
_MIN_ENTAILMENT = 0.9


def identity(turn: Turn, fact: Fact) -> str:
    """Equal for facts that differ only in case and spacing. "C++" and "C#" differ in more."""
    wording = " ".join(fact.content.casefold().rstrip(".!").split())
    venue = turn.sorted(fact).venue
    return fingerprint(turn.seed or turn.workspace, fact.about, turn.speaker.id, wording, *venue)


async def node_for(
    graph: Graph,
    models: Models,
    turn: Turn,
    fact: Fact,
    vector: list[float],
    unlike: Collection[str] = (),
) -> str:
    """The id of the observation that already says `fact` in other words, or else its own."""
    own = identity(turn, fact)
    alike = await observations.alike(graph, turn, fact, models.embedder.name, vector)
    if own in alike:
        return own
    for other, content in alike.items():
        if other not in unlike and _could_be_the_same(fact.content, content):
            # Both ways, or a witness of the lesser fact would be shown the greater.
            pairs = [(fact.content, content), (content, fact.content)]
            if min(await models.verifier.entailment(pairs, Urgency.BACKGROUND)) >= _MIN_ENTAILMENT:
                return other
    return own


def _could_be_the_same(first: str, second: str) -> bool:
    a, b = set(terms(first)), set(terms(second))
    only_symbols_differ = words(first) == words(second)
    shared = len(a & b) >= _MIN_SHARED_WORDS * len(a | b)
    return shared and specifics(first) == specifics(second) and not only_symbols_differ
