"""The options that choose what goes into a representation, from a body or from a query string."""

from typing import Annotated

from litestar.di import NamedDependency
from litestar.params import FromQuery, SkipValidation
from pydantic import Field

from graphmem.context.representation import Selection
from graphmem.records import Json

from .bodies import checked_json
from .errors import AnyRequest
from .fields import WITHOUT_NUL, Id
from .narrowing import UNSUPPORTED, Narrowed

MAX_TOKENS = 100_000
# Clients send a user's whole message. An embedding model reads only its opening anyway.
_QUERY_CHARACTERS_READ = 4_000


class RepresentationIn(Narrowed):
    """`tokens` is a hard limit on all the text in the reply."""

    target: Id | None = None
    search_query: Annotated[str, WITHOUT_NUL] | None = None
    search_top_k: Annotated[int, Field(ge=1, le=100)] | None = None
    search_max_distance: Annotated[float, Field(ge=0, le=1)] | None = None
    include_most_frequent: bool | None = None
    max_conclusions: Annotated[int, Field(ge=1, le=100)] | None = None
    tokens: Annotated[int, Field(ge=0, le=MAX_TOKENS)] | None = None

    def selection(self, usual_limit: int, usually_frequent: bool = False) -> Selection:
        frequent = self.include_most_frequent
        return Selection(
            limit=self.max_conclusions or usual_limit,
            query=self.search_query and self.search_query[:_QUERY_CHARACTERS_READ],
            matches=self.search_top_k,
            max_distance=self.search_max_distance,
            most_frequent=usually_frequent if frequent is None else frequent,
        )


async def options_in_query(
    request: AnyRequest,
    search_query: FromQuery[str | None] = None,
    search_top_k: FromQuery[int | None] = None,
    search_max_distance: FromQuery[float | None] = None,
    include_most_frequent: FromQuery[bool | None] = None,
    max_conclusions: FromQuery[int | None] = None,
    tokens: FromQuery[int | None] = None,
    venue: FromQuery[str | None] = None,
) -> Json:
    """The fields of a `RepresentationIn`, still to be validated. `venue` is JSON text."""
    return {name: request.query_params.get(name) for name in UNSUPPORTED} | {
        "search_query": search_query,
        "search_top_k": search_top_k,
        "search_max_distance": search_max_distance,
        "include_most_frequent": include_most_frequent,
        "max_conclusions": max_conclusions,
        "tokens": tokens,
        "venue": checked_json(venue.encode(), ("query", "venue")) if venue else None,
    }


TheOptions = NamedDependency[SkipValidation[Json]]
