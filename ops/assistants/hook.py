"""`graphmem-hook`, which an assistant runs on every event. It always exits with 0.

It imports little, since each import delays the assistant. So a capture
leaves the network code to the process that delivers it.
"""

import contextlib
import json
import os
import select
import sys
from functools import partial

from . import log
from .background import afterwards
from .deferral import deferred
from .dialects import DIALECTS, Json, Moment, answer
from .events import events_of, is_unrecorded, prompt_of, session_of
from .fields import as_object, text_at
from .options import USAGE, HookOptions, home_in, read_options
from .places import folder_of, is_for_another_hook, pause_file, repo_for
from .repos import Repo
from .spool import UNADDRESSED, Spool, lane_of

_INPUT_SECONDS, _LONGEST_INPUT = 2, 32 * 2**20


def main() -> None:
    try:
        is_by_hand = os.isatty(0) or bool({"-h", "--help"} & set(sys.argv))
        print(USAGE if is_by_hand else json.dumps(_answer(sys.argv[1:])), flush=True)
    finally:
        # Whatever was raised, and without waiting for a request that hangs.
        os._exit(0)


def _answer(arguments: list[str]) -> Json:
    event, context = "", ""
    with log.Caught(home_in(arguments), "handle an event"):
        payload = as_object(_input().decode("utf-8-sig", "replace"))
        event = text_at(payload, "hook_event_name")
        context = _handle(arguments, payload, event)
    return answer(arguments[0] if arguments else "", event, context)


def _input() -> bytes:
    """Read to the end even if it is too long, or the assistant would meet a broken pipe."""
    chunks, size = [], 0
    while select.select([0], [], [], _INPUT_SECONDS)[0] and (chunk := os.read(0, 2**20)):
        size += len(chunk)
        if size <= _LONGEST_INPUT:
            chunks.append(chunk)
    if size > _LONGEST_INPUT:
        raise ValueError(f"The payload is over {_LONGEST_INPUT // 2**20} MB.")
    return b"".join(chunks)


def _handle(arguments: list[str], payload: Json, event: str) -> str:
    """Returns the context to inject."""
    options = read_options(arguments)
    if not (event and session_of(payload)):
        raise ValueError("The payload is no JSON object with a hook_event_name and a session.")
    moment, folder = DIALECTS[options.assistant].moments.get(event), folder_of(payload, options)
    if not moment or is_for_another_hook(payload, options, folder):
        return ""
    if is_unrecorded(options.assistant, payload):
        return ""
    repo, spool = repo_for(folder, options), Spool(options.home, lane_of(options.url))
    events = events_of(options.assistant, moment, payload, repo.root)
    is_paused = pause_file(options.home, repo).exists()
    unspooled = [] if is_paused else _entries(options, payload, repo, events)
    unaddressed = Spool(options.home, UNADDRESSED)
    if options.is_guessed:
        unaddressed.add([it | {"arguments": arguments} for it in unspooled])
        return ""
    with log.Caught(options.home, "address the events that waited"):
        _address(unaddressed)
    with log.Caught(options.home, "write to the spool"):
        spool.add(unspooled)
        unspooled = []
    # Delivery comes after the briefing, which should not find the prompt that it is for.
    sending = afterwards(partial(_deliver, options, spool, unspooled))
    with sending if unspooled or not spool.is_empty() else contextlib.nullcontext():
        return _context(options, moment, payload, repo, _error_in(events))


def _entries(options: HookOptions, payload: Json, repo: Repo, events: list[Json]) -> list[Json]:
    path = f"/v3/workspaces/{options.workspace}/sessions/{session_of(payload)}/capture"
    body = {
        "capture_path": options.assistant,
        "peer_id": options.peer,
        "agent_id": options.assistant,
        "venue": {"repo": repo.name},
    }
    return [{"path": path, "body": body, "event": it} for it in events]


def _address(unaddressed: Spool) -> None:
    for file in [] if unaddressed.is_empty() else unaddressed.waiting():
        if entry := unaddressed.read(file):
            options = read_options(entry.pop("arguments"))
            in_workspace = entry["path"].split("/", 4)[-1]
            entry["path"] = f"/v3/workspaces/{options.workspace}/{in_workspace}"
            entry["body"]["peer_id"] = options.peer
            Spool(options.home, lane_of(options.url)).take_over(file, entry)


def _deliver(options: HookOptions, spool: Spool, unspooled: list[Json]) -> None:
    from .address import address_of
    from .delivery import deliver, send

    with log.Caught(options.home, "deliver the spool"):
        if not spool.is_empty():
            deliver(spool, address_of(options))
    if unspooled:
        send(address_of(options), unspooled)


def _error_in(events: list[Json]) -> str:
    calls = (it["tool"] for it in events if it["type"] == "tool")
    return "".join(it["output"] or "" for it in calls if it["command"] and it["ok"] is False)


def _context(options: HookOptions, moment: Moment, payload: Json, repo: Repo, error: str) -> str:
    session, prompt = session_of(payload), prompt_of(payload) if moment == "prompt" else ""
    if options.assistant == "cursor":
        with log.Caught(options.home, "keep a prompt for its briefing"):
            prompt = deferred(options, session, moment, prompt)
    if moment in ("tool", "failure", "reply") and not (error or prompt):
        return ""
    from .briefing import brief, forget_told

    if moment in ("start", "compaction", "end"):
        with log.Caught(options.home, "forget what the session was told"):
            forget_told(options, session)
    about = {name: text for name, text in (("query", prompt), ("error", error)) if text}
    if moment == "start" or about:
        with log.Caught(options.home, "get a briefing"):
            return brief(options, repo.name, session, about)
    return ""
