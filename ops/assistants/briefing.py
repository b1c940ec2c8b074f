"""What the assistant is told, and what it has been told already in a session."""

import contextlib
import time
from pathlib import Path

from graphmem.identity import short_hash

from . import log
from .dialects import Json
from .fields import as_list, as_object, text_at
from .options import LONGEST_QUERY, PROMPT_SECONDS, START_SECONDS, HookOptions
from .spool import store

_MOST_IDS = 1_000
_KEPT_SECONDS = 14 * 24 * 3600


def brief(options: HookOptions, repo: str, session: str, about: dict[str, str]) -> str:
    """`about` has a prompt as `query`, or an `error`. With neither, the session is starting."""
    tokens = options.prompt_tokens if about else options.start_tokens
    if tokens <= 0:
        return ""
    file = _told_file(options, session)
    told = _told(file) if about else []
    body: Json = {"venue": {"repo": repo, "session": session}, "tokens": tokens, "exclude": told}
    body |= {name: text[:LONGEST_QUERY] for name, text in about.items()}
    reply = _asked(options, body, options.wait or (PROMPT_SECONDS if about else START_SECONDS))
    if (text := text_at(reply, "text")) and (ids := _ids(reply)):
        with log.Caught(options.home, "note what the session was told"):
            store(file, {"ids": list(dict.fromkeys(told + ids))[-_MOST_IDS:]})
    return text


def forget_told(options: HookOptions, session: str) -> None:
    """Also for sessions long silent, since not all of them end with a hook."""
    own, long_ago = _told_file(options, session), time.time() - _KEPT_SECONDS
    for file in own.parent.glob("*"):
        with contextlib.suppress(FileNotFoundError):
            if file == own or file.stat().st_mtime < long_ago:
                file.unlink()


def _asked(options: HookOptions, body: Json, seconds: float) -> Json:
    """In a thread, since a socket's time-out bounds neither a name's look-up nor a slow drip."""
    import threading

    from .address import address_of
    from .wire import post

    path = f"/v3/workspaces/{options.workspace}/peers/{options.peer}/briefing"
    replies: list[Json] = []

    def ask() -> None:
        with log.Caught(options.home, "get a briefing"):
            reply = post(address_of(options), path, body, seconds + 1)
            if reply.status != 200:
                raise ConnectionError(f"The server answered {reply.summary}")
            replies.append(reply.body)

    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(seconds)
    if thread.is_alive():
        raise TimeoutError(f"None came in {seconds} s.")
    return replies[0] if replies else {}


def _told_file(options: HookOptions, session: str) -> Path:
    name = f"{session[:100]}-{short_hash(f'{options.workspace}/{session}')}.json"
    return options.home / "spool" / "told" / name


def _told(file: Path) -> list[str]:
    try:
        return _ids(as_object(file.read_bytes()))
    except OSError:
        return []


def _ids(source: Json) -> list[str]:
    return [it for it in as_list(source.get("ids")) if isinstance(it, str)]
