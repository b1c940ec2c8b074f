"""A tool call as the server takes it: what ran, on which files, and how it ended."""

import os
import re
from pathlib import Path

from .dialects import SERVER_NAME, Json
from .fields import as_list, as_object, text_at
from .transcripts import recorded_exit_code, unframed

LONGEST_COMMAND, LONGEST_OUTPUT = 4_000, 2_000
_LONGEST_NAME, _MOST_FILES, _LONGEST_PATH = 200, 50, 1_000

_NAMES_BY_KIND = {
    "command": "bash powershell shell exec_command",
    "read": "read notebookread view_image",
    "edit": "edit multiedit write notebookedit strreplace delete apply_patch",
    "search": "grep glob ls semanticsearch websearch",
}
_KINDS = {name: kind for kind, names in _NAMES_BY_KIND.items() for name in names.split()}
_OWN_TOOLS = ("remember", "recall", "ask", "why", "browse", "correct", "forget")
_PATH_KEYS = ("file_path", "notebook_path", "target_file", "path")
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)
_RUNS_GRAPHMEM = re.compile(r"(?:^|[;&|(]|\brun) *(?:[\w./~-]*/)?graphmem [a-z]", re.MULTILINE)


def is_own(payload: Json) -> bool:
    """Cursor may not say whose tool it is. Then the tool's name has to do."""
    name, server = text_at(payload, "tool_name"), text_at(payload, "mcp_server_name")
    if server:
        return server == SERVER_NAME or server.endswith(f"-{SERVER_NAME}")
    is_bare = name.startswith("MCP:") and name.removeprefix("MCP:") in _OWN_TOOLS
    return is_bare or name.startswith(f"mcp__{SERVER_NAME}__")


def tool_of(assistant: str, payload: Json, has_failed: bool, root: Path) -> Json:
    name, given = text_at(payload, "tool_name"), as_object(payload.get("tool_input"))
    kind = _KINDS.get(name.lower(), "other")
    command = _command(given)[:LONGEST_COMMAND] if kind == "command" else ""
    ok, output = _failure(payload) if has_failed else _outcome(assistant, payload, kind)
    return {
        "name": name[:_LONGEST_NAME],
        "kind": kind,
        "command": command or None,
        "files": _files(given, kind, root / text_at(payload, "cwd"), root),
        "ok": ok,
        "output": _worth_keeping(output.strip(), kind, command, ok) or None,
    }


def _command(given: Json) -> str:
    if words := as_list(given.get("command")):
        import shlex

        given = {"command": shlex.join(map(str, words))}
    return text_at(given, "command", "cmd")


def _failure(payload: Json) -> tuple[bool | None, str]:
    """A call that the user stopped or forbade says nothing of whether it works."""
    was_stopped = payload.get("is_interrupt") or payload.get("failure_type") == "permission_denied"
    return None if was_stopped else False, text_at(payload, "error", "error_message")


def _outcome(assistant: str, payload: Json, kind: str) -> tuple[bool | None, str]:
    raw = payload.get("tool_response", payload.get("tool_output"))
    text = text_at({"raw": raw}, "raw")
    if assistant == "codex" and text and kind in ("command", "edit"):
        return _codex_outcome(payload, text, kind)
    result = as_object(raw)
    streams = [text_at(result, "stdout", "output"), text_at(result, "stderr")]
    output = "\n".join(filter(None, streams)) if result else text
    if type(code := result.get("exitCode", result.get("exit_code"))) is int:
        return code == 0, output
    is_unfinished = as_object(payload.get("tool_input")).get("run_in_background") or any(
        map(result.get, ("interrupted", "backgroundTaskId"))
    )
    return None if is_unfinished else not result.get("isError"), output


def _codex_outcome(payload: Json, text: str, kind: str) -> tuple[bool | None, str]:
    """Codex runs one hook for success and failure, and seldom says which it was."""
    code, output = unframed(text)
    if code is None and kind == "edit" and output.startswith("Success."):
        code = 0
    if code is None:
        path, call = text_at(payload, "transcript_path"), text_at(payload, "tool_use_id")
        code = recorded_exit_code(path, call)
    return None if code is None else code == 0, output


def _worth_keeping(output: str, kind: str, command: str, ok: bool | None) -> str:
    if kind == "command":
        return "" if ok is not False and _RUNS_GRAPHMEM.search(command) else _tail(output)
    # After its first line, the error of an edit goes on to quote the file.
    return _tail(output.partition("\n")[0] if kind == "edit" else output) if ok is False else ""


def _tail(output: str) -> str:
    """From the start of a line or word, since the rest of a cut credential is not recognised."""
    if len(output) <= LONGEST_OUTPUT:
        return output
    tail = output[-LONGEST_OUTPUT:]
    return tail.partition("\n")[2] or tail.partition(" ")[2] or tail


def _files(given: Json, kind: str, folder: Path, root: Path) -> list[str]:
    if kind in ("command", "other"):
        return []
    patch = text_at(given, "command", "patch", "input") if kind == "edit" else ""
    named = dict.fromkeys([text_at(given, *_PATH_KEYS), *map(str.strip, _PATCHED.findall(patch))])
    inside = (_within(root, folder / it) for it in named if 0 < len(it) <= _LONGEST_PATH)
    return list(dict.fromkeys(filter(None, inside)))[:_MOST_FILES]


def _within(root: Path, path: Path) -> str | None:
    path = Path(os.path.realpath(path))
    if not path.is_relative_to(root) or os.path.isdir(path):  # noqa: PTH112  (never raises)
        return None
    return path.relative_to(root).as_posix()
