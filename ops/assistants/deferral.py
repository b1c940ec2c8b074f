"""Cursor drops what its prompt hook returns, so a briefing follows the turn's first tool call."""

from graphmem.identity import short_hash

from .dialects import Moment
from .fields import as_object, text_at
from .options import LONGEST_QUERY, HookOptions
from .spool import store


def deferred(options: HookOptions, session: str, moment: Moment, prompt: str) -> str:
    """The prompt to brief the assistant on now. It is kept for one turn at most."""
    # Beside the records of what was told, which are cleared out when they are old.
    file = options.home / "spool" / "told" / f"prompt-{short_hash(session)}.json"
    if prompt:
        from graphmem.text.credentials import redacted

        store(file, {"prompt": redacted(prompt)[:LONGEST_QUERY]})
        return ""
    try:
        waiting = text_at(as_object(file.read_bytes()), "prompt")
        file.unlink()
    except FileNotFoundError:
        return ""
    return waiting if moment in ("tool", "failure") else ""
