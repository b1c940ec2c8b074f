"""A query in the forms that a search needs."""

import asyncio
import contextlib
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, date, datetime

from graphmem.code import linking
from graphmem.engine import Engine
from graphmem.language import dates
from graphmem.language.entities import possible_keys
from graphmem.language.names import Person, namings
from graphmem.language.words import content_words
from graphmem.records import Json, Lens, Stage
from graphmem.store import peers

__all__ = ["Probe", "Stage", "with_vector", "with_what_it_names"]

_MOST_PERIODS, _CHARACTERS_PARSED = 3, 4000


@dataclass(frozen=True)
class Probe:
    """There is no vector while the models load. `condition` and `values` filter messages.

    `named` are the peers that the text names, and `topic` is the text without those names. The
    messages `also` are candidates whatever the indexes say. `code` are the entities of the
    files and symbols that it names.
    """

    text: str
    lens: Lens
    about: list[str] | None
    model: str | None = None
    vector: list[float] | None = None
    condition: str = "true"
    values: Json = field(default_factory=dict)
    without: frozenset[Stage] = frozenset()
    named: tuple[Person, ...] = ()
    topic: str = ""
    also: tuple[str, ...] = ()
    periods: tuple[tuple[date, date], ...] = ()
    code: tuple[str, ...] = ()

    @property
    def wording(self) -> str:
        return "" if "words" in self.without else self.topic or self.text

    @property
    def entities(self) -> list[str]:
        if "entities" in self.without:
            return []
        return [*self.code, *possible_keys(self.topic or self.text)]

    @property
    def parameters(self) -> Json:
        own = {"about": self.about, "model": self.model, "vector": self.vector}
        return asdict(self.lens) | own | self.values

    def with_meaning_of(self, other: "Probe") -> "Probe":
        return replace(self, model=other.model, vector=other.vector)


async def with_vector(engine: Engine, probe: Probe, patience: float | None) -> Probe:
    if engine.models and "meaning" not in probe.without:
        embedder = engine.models.embedder
        with contextlib.suppress(TimeoutError):
            vector = await asyncio.wait_for(embedder.embed_query(probe.text), patience)
            return replace(probe, model=embedder.name, vector=vector)
    return probe


async def with_what_it_names(engine: Engine, probe: Probe) -> Probe:
    """Its peers, dates and code. Given peers are not looked up."""
    if "dates" not in probe.without:
        today = (probe.lens.as_of or datetime.now(UTC)).date()
        found = dates.mentions(probe.text[:_CHARACTERS_PARSED], today)
        probe = replace(probe, periods=tuple(it.period for it in found[:_MOST_PERIODS]))
    if "entities" not in probe.without:
        code = await linking.named_in(engine.graph, probe.lens, probe.text[:_CHARACTERS_PARSED])
        probe = replace(probe, code=tuple(code))
    if "names" in probe.without:
        return replace(probe, named=())
    return await _with_names(engine, probe)


async def _with_names(engine: Engine, probe: Probe) -> Probe:
    topic = probe.text[:_CHARACTERS_PARSED]
    known = probe.named or await peers.as_known(engine.graph, probe.lens, topic, [])
    found = namings(topic, known)
    for naming in reversed(found):
        topic = topic[: naming.start] + topic[naming.end :]
    named = probe.named or tuple(
        dict.fromkeys(person for naming in found for person in naming.people)
    )
    return replace(probe, named=named, topic=topic if found and content_words(topic) else "")
