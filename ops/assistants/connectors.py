"""Which files connect each assistant, and what goes in them."""

import compileall
import os
import shlex
import sys
import sysconfig
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from graphmem.errors import SetupError

from .configs import ConfigChange, Table, planned
from .dialects import DIALECTS, PROGRAM, SERVER_NAME, Json, Moment
from .entries import has_namesake, set_hooks, set_server
from .options import PROMPT_TOKENS, START_TOKENS

# Past the hook's own deadlines. Codex allows the end of a session three seconds at most.
_SECONDS, _SECONDS_AT_THE_END = 10, 3
# Codex hands an MCP server only the variables that it is told to.
_PASSED_ON = ["GRAPHMEM_URL", "GRAPHMEM_API_KEY"]


@dataclass(frozen=True)
class ServerAccess:
    workspace: str
    peer: str
    home: Path
    url: str | None = None
    start_tokens: int = START_TOKENS
    prompt_tokens: int = PROMPT_TOKENS
    wait: float | None = None
    profile: str = "coding"

    def arguments(self) -> list[str]:
        """The home is always named: an editor may not have the variables of the user's shell."""
        named = ["--workspace", self.workspace, "--peer", self.peer, "--home", str(self.home)]
        return [*named, "--url", self.url] if self.url else named


@dataclass
class ConnectionPlan:
    changes: list[ConfigChange] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def plan(assistant: str, project: Path | None, connection: ServerAccess | None) -> ConnectionPlan:
    """With no connection, the plan is to disconnect."""
    hooks_file, servers_file = config_files(assistant, project)
    is_cursor, key = assistant == "cursor", "mcp_servers" if assistant == "codex" else "mcpServers"
    handlers = _handlers(assistant, project, connection) if connection else {}
    server = _server(assistant, project, connection) if connection else None
    warnings: list[str] = []
    if connection and not find_spec("mcp"):
        server, warnings = None, ["For MCP's tools, add the extra [mcp] and connect again."]

    def edit_hooks(config: Table) -> None:
        if is_cursor and connection:
            config.setdefault("version", 1)
        set_hooks(config, handlers, is_grouped=not is_cursor)
        warnings.extend(_switched_off(config, hooks_file) if connection else [])

    def edit_servers(config: Table) -> None:
        set_server(config, key, server, keeps_key=is_cursor or servers_file.name == ".mcp.json")
        warnings.extend(_switched_off(config, servers_file) if connection else [])
        if has_namesake(config, key):
            warnings.append(f"{servers_file} has your own MCP server {SERVER_NAME!r}, which stays.")

    changes = [planned(hooks_file, edit_hooks), planned(servers_file, edit_servers)]
    return ConnectionPlan(
        [it for it in changes if it.after != it.before], list(dict.fromkeys(warnings))
    )


def config_files(assistant: str, project: Path | None) -> tuple[Path, Path]:
    """The file of hooks, and that of MCP servers."""
    if project:
        servers = {"cursor": ".cursor/mcp.json", "codex": ".codex/config.toml"}
        hooks = project / DIALECTS[assistant].project_hooks
        return hooks, project / servers.get(assistant, ".mcp.json")
    if assistant == "cursor":
        return Path.home() / ".cursor/hooks.json", Path.home() / ".cursor/mcp.json"
    if assistant == "codex":
        folder = _moved("CODEX_HOME") or Path.home() / ".codex"
        return folder / "hooks.json", folder / "config.toml"
    moved = _moved("CLAUDE_CONFIG_DIR")
    settings = (moved or Path.home() / ".claude") / "settings.json"
    return settings, (moved or Path.home()) / ".claude.json"


def installed(program: str) -> Path:
    """In this interpreter's environment, whatever the assistant's PATH will be."""
    schemes = sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")
    scripts = (Path(sysconfig.get_path("scripts", it)) for it in schemes)
    for folder in Path(sys.executable).parent, *scripts:
        path = (folder / program).absolute()
        if path.is_file():
            return path
    raise SetupError(f"{program} is not installed beside {sys.executable}. Install graphmem again.")


def compile_hook() -> None:
    """Where Python saves no bytecode of its own accord, every event would compile it anew."""
    compileall.compile_dir(Path(__file__).parent, quiet=2)


def _moved(variable: str) -> Path | None:
    return Path(folder).expanduser().absolute() if (folder := os.getenv(variable)) else None


def _handlers(assistant: str, project: Path | None, connection: ServerAccess) -> dict[str, Json]:
    words = [str(installed(PROGRAM)), assistant, *connection.arguments()]
    if connection.start_tokens != START_TOKENS:
        words += ["--start-tokens", str(connection.start_tokens)]
    if connection.prompt_tokens != PROMPT_TOKENS:
        words += ["--prompt-tokens", str(connection.prompt_tokens)]
    if connection.wait:
        words += ["--wait", f"{connection.wait:g}"]
    # Last, where other hooks look for it.
    command = shlex.join([*words, "--project", str(project)] if project else words)

    def handler(moment: Moment) -> Json:
        kind = {} if assistant == "cursor" else {"type": "command"}
        seconds = _SECONDS_AT_THE_END if moment == "end" else _SECONDS
        return {**kind, "command": command, "timeout": seconds}

    return {event: handler(moment) for event, moment in DIALECTS[assistant].moments.items()}


def _server(assistant: str, project: Path | None, connection: ServerAccess) -> Json:
    # Cursor does not start a server in the window's folder, but fills in this variable.
    folder = project or ("${workspaceFolder}" if assistant == "cursor" else None)
    arguments = ["mcp", *connection.arguments(), *(["--folder", str(folder)] if folder else [])]
    arguments += ["--profile", connection.profile] * (connection.profile != ServerAccess.profile)
    entry = {"command": str(installed("graphmem")), "args": arguments}
    return {**entry, "env_vars": _PASSED_ON} if assistant == "codex" else {"type": "stdio", **entry}


def _switched_off(config: Table, path: Path) -> list[str]:
    """The user's choice stands, but should not come as a surprise."""
    features = config["features"] if isinstance(config.get("features"), dict) else {}
    names = [f"features.{it}" for it in ("hooks", "codex_hooks") if features.get(it) is False]
    names += ["disableAllHooks"] if config.get("disableAllHooks") is True else []
    return [f"{name} in {path} turns hooks off, so nothing is captured." for name in names]
