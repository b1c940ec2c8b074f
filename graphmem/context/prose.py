"""A card's or a summary's lines as prose. None is stored, so it never outlives a source."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from graphmem.domain.beliefs import Card
from graphmem.domain.lens import Lens
from graphmem.domain.premises import LIKELY
from graphmem.domain.summaries import SummaryKind
from graphmem.engine import Engine
from graphmem.errors import ModelError
from graphmem.inference.interfaces import Models, Urgency
from graphmem.inference.tasks import prose
from graphmem.inference.tasks.calls import caller
from graphmem.store.beliefs import cards
from graphmem.store.messages import handouts, summaries
from graphmem.store.tenancy import usage
from graphmem.text.claims import REPORTED
from graphmem.text.words import specifics, terms

SECONDS = 45
_LINES_AT_ONCE, _ENTAILED = 8, 0.8


@dataclass(frozen=True)
class SourcedSentence:
    text: str
    sources: list[str]


async def of_card(engine: Engine, lens: Lens, about: str) -> list[SourcedSentence]:
    card = await cards.read(engine.graph, lens, about) or Card([], None)
    if not card.sources:
        return [SourcedSentence(it, []) for it in card.lines]
    await handouts.record(engine.graph, lens.workspace, [], card.sources)
    labelled = zip(card.lines, card.sources, strict=True)
    lines = [SourcedSentence(line.partition(": ")[2], [key]) for line, key in labelled]
    return await _metered(engine, lens, lines)


async def of_summary(
    engine: Engine, lens: Lens, session: str, kind: SummaryKind
) -> list[SourcedSentence]:
    if not (
        summary := (await summaries.latest_of_each(engine.graph, lens, session, [kind])).get(kind)
    ):
        return []
    lines = [SourcedSentence(it.text, it.messages) for it in summary.lines]
    return await _metered(engine, lens, lines)


async def _metered(
    engine: Engine, lens: Lens, lines: list[SourcedSentence]
) -> list[SourcedSentence]:
    async with usage.metered(engine.graph, lens.workspace, lens.reader, "chat"):
        return await as_prose(await engine.loaded_models(), lines)


async def as_prose(models: Models, lines: Sequence[SourcedSentence]) -> list[SourcedSentence]:
    """A line stays as it is unless, within `SECONDS`, the model joins it faithfully to others."""
    written: list[SourcedSentence | None] = [*lines]
    plain = [at for at, it in enumerate(lines) if _is_plain(it.text)]
    call = caller(models.answerer, 2 * models.profile_at("low").answer, Urgency.CHAT)
    with contextlib.suppress(TimeoutError, ModelError):
        async with asyncio.timeout(SECONDS):
            for start in range(0, len(plain) - 1, _LINES_AT_ONCE):
                batch = plain[start : start + _LINES_AT_ONCE]
                for places, text in await prose.sentences(call, [lines[at].text for at in batch]):
                    first, *rest = joined = [batch[at] for at in places]
                    parts = [lines[at] for at in joined]
                    is_free = rest and [written[at] for at in joined] == parts
                    if is_free and await _says_the_same(models, text, [it.text for it in parts]):
                        sources = dict.fromkeys(key for it in parts for key in it.sources)
                        written[first] = SourcedSentence(text, [*sources])
                        for at in rest:
                            written[at] = None
    return [*filter(None, written)]


def _is_plain(text: str) -> bool:
    """Joined to others, a quotation, a guess or hearsay would pass for a fact."""
    return not ("“" in text or text.endswith(LIKELY) or REPORTED.match(text))


async def _says_the_same(models: Models, sentence: str, lines: list[str]) -> bool:
    together = " ".join(lines)
    if not specifics(sentence) <= {*terms(together), *specifics(together)}:
        return False
    pairs = [(together, sentence), *((sentence, it) for it in lines)]
    return min(await models.verifier.entailment(pairs, Urgency.CHAT)) >= _ENTAILED
