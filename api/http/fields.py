"""The pieces that many request and reply shapes share."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from litestar.params import QueryParameter
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from graphmem.domain.ids import ID_PATTERN, MAX_ID_LENGTH
from graphmem.domain.pages import Page
from graphmem.domain.times import in_utc
from graphmem.domain.types import Json
from graphmem.text.tokens import count_tokens

from .unknown_fields import complaint

T = TypeVar("T")
Out = TypeVar("Out")

MAX_METADATA_KEYS = 100
MAX_METADATA_DEPTH = 5
MAX_METADATA_VALUES = 5_000
# Far enough from the calendar's ends that "a century ago" can still be worked out.
YEARS = range(1000, 9000)


def without_nul(value: Any) -> Any:
    if isinstance(value, dict):
        return {without_nul(key): without_nul(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_nul(item) for item in value]
    return value.replace("\0", "") if isinstance(value, str) else value


def _contents(value: Any) -> Iterable[Any]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _size(value: Any) -> int:
    return sum(1 + _size(item) for item in _contents(value))


def _object_depth(value: Any) -> int:
    return isinstance(value, dict) + max(map(_object_depth, _contents(value)), default=0)


def _within_limits(metadata: Json) -> Json:
    if len(metadata) > MAX_METADATA_KEYS:
        raise ValueError(f"metadata may have {MAX_METADATA_KEYS} top-level keys")
    if _object_depth(metadata) > MAX_METADATA_DEPTH:
        raise ValueError(f"metadata may nest objects {MAX_METADATA_DEPTH} deep")
    if _size(metadata) > MAX_METADATA_VALUES:
        raise ValueError(f"metadata may hold {MAX_METADATA_VALUES:,} values")
    return metadata


def _with_offset(moment: datetime) -> datetime:
    if moment.year not in YEARS:
        raise ValueError(f"the year must be from {YEARS[0]} to {YEARS[-1]}")
    return moment if moment.tzinfo else in_utc(moment)


def at_most_tokens(limit: int) -> AfterValidator:
    def check(text: str) -> str:
        if len(text.encode()) > limit and count_tokens(text) > limit:
            raise ValueError(f"the text may be {limit:,} tokens long")
        return text

    return AfterValidator(check)


WITHOUT_NUL = BeforeValidator(without_nul)

IdInQuery = Annotated[
    str | None, QueryParameter(pattern=r"^[a-zA-Z0-9_-]+$(?!\n)", max_length=MAX_ID_LENGTH)
]
ScopeId = Annotated[
    str, Field(pattern=ID_PATTERN, min_length=1, max_length=MAX_ID_LENGTH - len("scope."))
]
SearchText = Annotated[str, Field(max_length=100_000), WITHOUT_NUL, at_most_tokens(8_192)]
Metadata = Annotated[Json, WITHOUT_NUL, AfterValidator(_within_limits)]
LocalTime = Annotated[datetime, AfterValidator(_with_offset)]
Time = Annotated[LocalTime, AfterValidator(in_utc)]


def omitted_when_none() -> Any:
    return Field(default=None, exclude_if=lambda value: value is None)


class Body(BaseModel):
    """A request's shape. A null is an absent field.

    As in Honcho, an unknown field is ignored, unless it is nearly one of graphmem's own.
    """

    is_exact: ClassVar[bool] = False

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = {key: value for key, value in given.items() if value is not None}
        if "extra" not in cls.model_config:
            known = {*cls.model_fields, *(it.alias for it in cls.model_fields.values() if it.alias)}
            for problem in filter(None, (complaint(it, known, cls.is_exact) for it in fields)):
                raise ValueError(problem)
        return fields


class ExactBody(Body):
    """Of a route that is graphmem's own and changes memory. Every unknown field is refused."""

    is_exact = True


class Filtered(Body):
    filters: Json | None = None


class Accepted(BaseModel):
    message: str


class PageOut(BaseModel, Generic[Out]):
    items: list[Out]
    total: int
    page: int
    size: int
    pages: int


def paged(page: Page[T], shape: Callable[[T], Out]) -> PageOut[Out]:
    return PageOut(
        items=[shape(item) for item in page.items],
        total=page.total,
        page=page.paging.page,
        size=page.paging.size,
        pages=-(-page.total // page.paging.size),
    )
