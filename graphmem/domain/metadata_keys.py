"""The keys of metadata that graphmem itself reads."""

from typing import get_args

from graphmem.domain import venues
from graphmem.domain.rules import Consent
from graphmem.domain.types import Json
from graphmem.text.names import NAME_KEYS

OF_A_PEER, OF_A_SESSION = (NAME_KEYS, ("timezone",)), (("venue",),)


def replaced(stored: Json, given: Json, own: tuple[tuple[str, ...], ...]) -> Json:
    """Of graphmem's `own` keys, those stay that `given` is silent on. Null removes one.

    Plugins write their metadata whole, and know nothing of a venue that an operator has set.
    """
    kept = (key for keys in own if given.keys().isdisjoint(keys) for key in keys)
    return given | {key: stored[key] for key in kept if stored.get(key) is not None}


def marked_private(metadata: Json) -> bool | None:
    """None if the metadata does not say."""
    mark = metadata.get("private")
    if isinstance(mark, str):
        return {"true": True, "false": False}.get(mark.lower())
    return mark if isinstance(mark, bool) else None


def project_of(*narrowest_first: Json) -> str | None:
    return venues.as_fields(venues.in_metadata(*narrowest_first)).get("repo")


def marked_consent(metadata: Json) -> Consent | None:
    return next((it for it in get_args(Consent) if it == metadata.get("consent")), None)


def marked_closed(metadata: Json) -> bool:
    return metadata.get("closed") is True
