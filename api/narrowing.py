"""The options by which a request narrows what it recalls."""

from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from .fields import Body, Id, refuse_unsupported

_UNSUPPORTED = ("scope", "as_of", "shared_with", "venue", "profile")


def _as_list(given: Any) -> Any:
    if isinstance(given, dict) and given.keys() == {"in"}:
        return given["in"]
    return [given] if isinstance(given, str) else given


class _LensOptions(Body):
    @model_validator(mode="before")
    @classmethod
    def _supported(cls, given: Any) -> Any:
        if isinstance(given, dict):
            refuse_unsupported(given, _UNSUPPORTED)
        return given


class Allowlist(_LensOptions):
    """`session_id` may also be one id, or `{"in": [...]}`. An empty list recalls nothing."""

    model_config = ConfigDict(extra="forbid")

    session_id: Annotated[list[Id], Field(max_length=1_000), BeforeValidator(_as_list)] | None = (
        None
    )


class Narrowed(_LensOptions):
    filters: Allowlist | None = None

    @property
    def sessions(self) -> tuple[str, ...] | None:
        allowed = self.filters.session_id if self.filters else None
        return None if allowed is None else tuple(allowed)
