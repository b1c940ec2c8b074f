"""The events in a hook's payload."""

import json
import os
import time
from pathlib import Path

from graphmem.domain.pieces import pieces
from graphmem.identity import as_id, short_hash

from .dialects import Json, Moment
from .fields import text_at
from .tools import is_own, tool_of
from .transcripts import last_reply

# Claude Code's other sources are its own. Where it names none, only the opening shows a notice.
_TYPED = ("user", "sdk")
_NOTICES = ("<task-notification>", "<agent-message", "[SYSTEM NOTIFICATION")


def events_of(assistant: str, moment: Moment, payload: Json, root: Path) -> list[Json]:
    if moment == "prompt":
        return _said("prompt", prompt_of(payload), _random_id())
    if moment == "reply":
        return _reply(payload)
    if moment in ("tool", "failure") and text_at(payload, "tool_name") and not is_own(payload):
        tool = tool_of(assistant, payload, moment == "failure", root)
        call = text_at(payload, "tool_use_id")
        # Some models number their calls from zero in every turn, so that id alone will not do.
        mark = [session_of(payload), text_at(payload, "turn_id", "generation_id"), tool["command"]]
        name = f"{as_id(call)[:80]}-{short_hash(json.dumps(mark))}" if call else _random_id()
        return [_event("tool", name, tool=tool)]
    return [_event("end", _random_id())] if moment == "end" else []


def session_of(payload: Json) -> str:
    name = text_at(payload, "conversation_id", "session_id")
    return name and as_id(name)


def prompt_of(payload: Json) -> str:
    """Empty unless the user wrote it. The hook also sees subagents' briefs and notices."""
    prompt, source = text_at(payload, "prompt").strip(), text_at(payload, "source")
    is_typed = source in _TYPED if source else not prompt.startswith(_NOTICES)
    return prompt if is_typed and not payload.get("agent_id") else ""


def is_unrecorded(assistant: str, payload: Json) -> bool:
    """Codex keeps no transcript of its hidden helper threads, nor of a run with --ephemeral."""
    return assistant == "codex" and payload.get("transcript_path", "") is None


def _reply(payload: Json) -> list[Json]:
    if text := text_at(payload, "last_assistant_message", "text"):
        return _said("reply", text, _random_id())
    # The same line can be read twice, and should then be one event.
    text, line = last_reply(text_at(payload, "transcript_path"))
    return _said("reply", text, f"reply-{short_hash(session_of(payload))}{short_hash(line)}")


def _said(kind: str, text: str, name: str) -> list[Json]:
    return [_event(kind, f"{name}-{n}", content=piece) for n, piece in enumerate(pieces(text))]


def _event(kind: str, name: str, **fields: object) -> Json:
    seconds, microseconds = divmod(time.time_ns() // 1000, 10**6)
    # With the offset, "today" is the user's day.
    now = time.strftime(f"%Y-%m-%dT%H:%M:%S.{microseconds:06}%z", time.localtime(seconds))
    return {"id": name, "type": kind, "created_at": now, **fields}


def _random_id() -> str:
    return os.urandom(12).hex()
