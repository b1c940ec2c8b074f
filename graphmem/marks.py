"""The keys of metadata that graphmem itself reads."""

from graphmem.records import Json


def marked_private(metadata: Json) -> bool | None:
    """None if the metadata does not say."""
    mark = metadata.get("private")
    if isinstance(mark, str):
        return {"true": True, "false": False}.get(mark.lower())
    return mark if isinstance(mark, bool) else None


def project_of(*narrowest_first: Json) -> str | None:
    for metadata in narrowest_first:
        venue = metadata.get("venue")
        if isinstance(venue, dict) and isinstance(repo := venue.get("repo"), str) and repo:
            return repo
    return None
