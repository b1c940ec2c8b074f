"""Where a session works, and which of the hooks that an assistant runs there should act."""

import json
import os
import shlex
from pathlib import Path

from graphmem.identity import short_hash

from .dialects import DIALECTS, PROGRAM, Json
from .fields import as_list, text_at
from .options import HookOptions
from .repos import Repo, repo_of


def folder_of(payload: Json, options: HookOptions) -> Path:
    """Cursor names its window's folders, and a `cwd` only for some tools."""
    roots = [it for it in as_list(payload.get("workspace_roots")) if isinstance(it, str) and it]
    named = roots[0] if roots else text_at(payload, "cwd")
    return Path(os.path.realpath(named or options.project or "."))


def repo_for(folder: Path, options: HookOptions) -> Repo:
    """Outside git, a session stays in the folder where it began, wherever its shell has gone."""
    repo = repo_of(folder)
    began = os.getenv("CLAUDE_PROJECT_DIR") if options.assistant == "claude-code" else None
    start = options.project or began
    return repo_of(Path(start)) if start and not (repo.root / ".git").exists() else repo


def pause_file(home: Path, repo: Repo) -> Path:
    """While it exists, nothing is captured in that repository."""
    return home / "paused" / short_hash(repo.name)


def is_for_another_hook(payload: Json, options: HookOptions, folder: Path) -> bool:
    """Cursor also runs Claude Code's hooks, and each assistant a project's beside the user's."""
    if "cursor_version" in payload and options.assistant != "cursor":
        return True
    connected = (it for it in [folder, *folder.parents] if _is_connected(it, options.assistant))
    return next(connected, options.project) != options.project


def _is_connected(project: Path, assistant: str) -> bool:
    """A hooks file that came with a clone names another folder, and so does not count."""
    try:
        text = (project / DIALECTS[assistant].project_hooks).read_text("utf-8", "replace")
    except OSError:
        return False
    ending = f"--project {shlex.quote(str(project))}"
    spellings = (json.dumps(ending, ensure_ascii=it)[1:] for it in (True, False))
    return PROGRAM in text and any(it in text for it in spellings)
