"""What each assistant calls the moments of a session, and how a hook answers it."""

from typing import Any, Literal, NamedTuple

Json = dict[str, Any]
Moment = Literal["start", "prompt", "tool", "failure", "reply", "compaction", "end"]

PROGRAM = "graphmem-hook"
SERVER_NAME = "graphmem"


class Dialect(NamedTuple):
    title: str
    moments: dict[str, Moment]
    project_hooks: str


# Claude Code and Codex start a session again after compaction, so they need no hook for it.
_SHARED: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "tool",
    "Stop": "reply",
    "SessionEnd": "end",
}
_CURSOR: dict[str, Moment] = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "postToolUse": "tool",
    "postToolUseFailure": "failure",
    "afterAgentResponse": "reply",
    "preCompact": "compaction",
    "sessionEnd": "end",
}
DIALECTS = {
    "claude-code": Dialect(
        "Claude Code", _SHARED | {"PostToolUseFailure": "failure"}, ".claude/settings.local.json"
    ),
    "cursor": Dialect("Cursor", _CURSOR, ".cursor/hooks.json"),
    "codex": Dialect("Codex", _SHARED, ".codex/hooks.json"),
}


def answer(assistant: str, event: str, context: str) -> Json:
    """An empty object means "carry on" to each of them."""
    if assistant == "cursor":
        verdict: Json = {"continue": True} if _CURSOR.get(event) == "prompt" else {}
        return verdict | ({"additional_context": context} if context else {})
    specific = {"hookEventName": event, "additionalContext": context}
    return {"hookSpecificOutput": specific} if context else {}
