"""What a workspace can decide about its memory, under `memory_policy`."""

import json
from datetime import timedelta
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from graphmem.text import patterns

KEY = "memory_policy"
NO_CONSENT = "Its author has not consented to being remembered."

Kind = Literal[
    "identity",
    "attribute",
    "relationship",
    "preference",
    "instruction",
    "role",
    "event",
    "plan",
    "project_fact",
]
Consent = Literal["none", "stated", "inferred"]
Topic = Literal["health", "sexuality", "religion", "politics", "money"]
# The part of life that a statement belongs to.
LifeArea = Literal[Topic, "family", "leisure", "software", "replies", "work", "other"]
Noise = Literal["heartbeats", "tool_dumps", "system_prompts"]
TopicName = Annotated[str, Field(pattern=r"^[^\x00-\x1f]+$", max_length=60)]

WISHES: tuple[Kind, ...] = ("preference", "instruction")
# These hold only in the venue where they were said.
BOUND: tuple[Kind, ...] = (*WISHES, "role")
PRIVATE_LIFE: tuple[LifeArea, ...] = (*get_args(Topic), "family", "leisure")
USUAL_DAYS = {"preference": 180, "instruction": 90, "role": 365, "plan": 90, "session": 7}


def _is_a_lifetime(given: object) -> object:
    """Left to itself, pydantic would give one complaint for each kind that it may be."""
    is_days = isinstance(given, int | float) and not isinstance(given, bool) and 0 < given <= 36_500
    if not (is_days or given == "never"):
        raise ValueError('a lifetime is a number of days above 0 and up to 36,500, or "never"')
    return given


Days = Annotated[float | Literal["never"], BeforeValidator(_is_a_lifetime)]


def _compiles(pattern: str) -> str:
    try:
        patterns.compiled(pattern)
    except ValueError as cause:
        raise ValueError(f"it is not an RE2 pattern: {cause}") from None
    return pattern


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class NoiseRule(_Strict):
    """A message is noise if all that is given holds."""

    pattern: (
        Annotated[str, Field(min_length=1, max_length=500), AfterValidator(_compiles)] | None
    ) = None
    peer_id: Annotated[str, Field(max_length=512)] | None = None
    metadata: Annotated[dict[str, str | int | bool], Field(max_length=10)] = {}

    @model_validator(mode="after")
    def _has_a_condition(self) -> Self:
        if not (self.pattern or self.peer_id or self.metadata):
            raise ValueError("a noise rule needs a pattern, a peer_id or metadata")
        return self


class Rules(_Strict):
    """`lifetimes` are in days. `infer_about` are the sensitive topics that dreams may touch."""

    lifetimes: dict[Kind | Literal["session"], Days] = {}
    require_opt_in: bool = False
    infer_about: list[Topic] = []
    excluded_topics: Annotated[list[TopicName], Field(max_length=20)] = []
    categories: Annotated[
        dict[TopicName, Annotated[str, Field(max_length=120)]], Field(max_length=20)
    ] = {}
    noise: Annotated[list[Noise | NoiseRule], Field(max_length=50)] = []

    @property
    def usual_consent(self) -> Consent:
        """Of a peer who has not said."""
        return "none" if self.require_opt_in else "inferred"

    @cached_property
    def clocks(self) -> dict[str, timedelta]:
        """How long each `clock` runs. What was said in no venue ages only if the workspace asks."""
        own = {str(kind): days for kind, days in self.lifetimes.items()}
        every = USUAL_DAYS | own
        days = own | {clock(kind, True): every.get(kind, "never") for kind in get_args(Kind)}
        days["session"] = every["session"]
        return {name: timedelta(days=it) for name, it in days.items() if not isinstance(it, str)}


def clock(kind: Kind, placed: bool) -> str:
    return f"placed {kind}" if placed else kind


def rules_of(configuration: dict[str, Any], metadata: dict[str, Any]) -> Rules:
    """Honcho's SDKs can write only metadata. The configuration wins, setting by setting."""
    return _parsed(json.dumps([metadata.get(KEY), configuration.get(KEY)]))


@lru_cache(maxsize=1000)
def _parsed(layers: str) -> Rules:
    merged: dict[str, Any] = {}
    for layer in json.loads(layers):
        try:
            merged |= Rules.model_validate(layer).model_dump(exclude_unset=True)
        except ValidationError:
            continue  # Absent, or stored when the key meant nothing.
    return Rules(**merged)
