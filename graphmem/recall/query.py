"""Adding to a query its vector, and the peers, dates and code that it names."""

import asyncio
import contextlib
from dataclasses import replace
from datetime import UTC, datetime

from graphmem.domain.search import SearchQuery
from graphmem.engine import Engine
from graphmem.recall.relations import walk
from graphmem.store.messages import code_links
from graphmem.store.tenancy import peers
from graphmem.text import dates
from graphmem.text.entities import possible_keys
from graphmem.text.names import namings
from graphmem.text.words import content_words

_MOST_PERIODS, _CHARACTERS_PARSED = 3, 4000


async def with_vector(
    engine: Engine, search_query: SearchQuery, patience: float | None
) -> SearchQuery:
    if engine.models and "meaning" not in search_query.without:
        embedder = engine.models.embedder
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(patience):
                vector = await embedder.embed_query(search_query.text)
            return replace(search_query, model=embedder.name, vector=vector)
    return search_query


async def with_what_it_names(engine: Engine, search_query: SearchQuery) -> SearchQuery:
    """Its peers, dates, code and relations. Given peers are not looked up."""
    if "dates" not in search_query.without:
        today = (search_query.lens.as_of or datetime.now(UTC)).date()
        found = dates.mentions(search_query.text[:_CHARACTERS_PARSED], today)
        search_query = replace(
            search_query, periods=tuple(it.period for it in found[:_MOST_PERIODS])
        )
    if "entities" not in search_query.without:
        code = await code_links.named_in(
            engine.graph, search_query.lens, search_query.text[:_CHARACTERS_PARSED]
        )
        search_query = replace(search_query, code=tuple(code))
    if "names" in search_query.without:
        return replace(search_query, named=())
    named = await _with_names(engine, search_query)
    return named if "graph" in named.without else await _with_relations(engine, named)


async def _with_relations(engine: Engine, search_query: SearchQuery) -> SearchQuery:
    lens, text, about = search_query.lens, search_query.text, search_query.about or []
    speaker, read = about[0] if len(about) == 1 else lens.reader, text[:_CHARACTERS_PARSED]
    found = await walk(engine.graph, lens, read, search_query.named, speaker)
    related = tuple(key for name in found.related for key in possible_keys(name))
    walked = replace(search_query, text=found.text + text[len(read) :], related=related)
    return walked if found.text == read else await _with_names(engine, walked)


async def _with_names(engine: Engine, search_query: SearchQuery) -> SearchQuery:
    topic = search_query.text[:_CHARACTERS_PARSED]
    known = search_query.named or await peers.as_known(engine.graph, search_query.lens, topic, [])
    found = namings(topic, known)
    for naming in reversed(found):
        topic = topic[: naming.start] + topic[naming.end :]
    named = search_query.named or tuple(
        dict.fromkeys(person for naming in found for person in naming.people)
    )
    return replace(search_query, named=named, topic=topic if found and content_words(topic) else "")
