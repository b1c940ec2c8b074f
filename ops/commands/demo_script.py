"""Playing the demo's script against a server, through the HTTP API that any client uses."""

import time
import tomllib
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from itertools import count

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from graphmem.client import Client
from graphmem.client.connection import workspace_path
from graphmem.domain.types import Json
from graphmem.errors import UnavailableError

from ..system.terminal import console, plain, say
from .answers import proved_answer
from .chain_tree import answer_tree

_STALL_SECONDS = 600


def demo_script() -> Json:
    return tomllib.loads(files(__package__).joinpath("demo.toml").read_text("utf-8"))


def play(url: str, script: Json, key: str | None = None) -> str:
    """Returns the workspace that it made."""
    with Client(url, key) as client:
        while client.readiness()["status"] == "loading" and not client.takes_writes():
            time.sleep(0.25)
        workspace = _fresh_workspace(client)
        for conversation in script["conversations"]:
            say(f"\nA conversation, in the workspace {workspace}:\n", "bold")
            _converse(client, workspace, conversation)
        say("")
        if client.readiness()["status"] == "loading":
            say("The messages are stored. Waiting for the models to load.", "dim")
        client.wait_until_ready()
        if first := script.get("first_question"):
            say("An answer can rest on the messages alone, so it need not wait for beliefs.", "dim")
            _ask(client, workspace, first)
            say("")
        _watch_derivation(client, workspace)
        for dream in script.get("dreams", []):
            _dream(client, workspace, dream)
        for question in script["questions"]:
            _ask(client, workspace, question)
        say("")
    return workspace


def _fresh_workspace(client: Client) -> str:
    names = ("demo" if number == 1 else f"demo-{number}" for number in count(1))
    return next(name for name in names if client.create_workspace(name))


def _converse(client: Client, workspace: str, script: Json) -> None:
    session = script["session"]
    peers = {peer: {"observe_others": True} for peer in script["peers"]}
    peers |= {peer: {"observe_me": False} for peer in script.get("assistants", [])}
    client.call("POST", workspace_path(workspace, "sessions"), {"id": session, "peers": peers})
    path = workspace_path(workspace, "sessions", session)
    days_ago = 0
    for step in script["steps"]:
        days_ago = step.get("days_ago", days_ago)
        if "days_ago" in step:
            say(f"  ({_ago(days_ago)})", "dim")
        if "leaves" in step:
            client.call("DELETE", f"{path}/peers", [step["leaves"]])
            say(f"  ({step['leaves']} leaves)", "italic")
        else:
            said_at = (datetime.now(UTC) - timedelta(days_ago)).isoformat() if days_ago else None
            message = {"peer_id": step["peer"], "content": step["says"], "created_at": said_at}
            client.call("POST", f"{path}/messages", {"messages": [message]})
            console().print(plain(f"  {step['peer']}: ", "bold"), plain(step["says"]), sep="")


def _ago(days: int) -> str:
    return {0: "today", 1: "yesterday"}.get(days, f"{days} days ago")


def _watch_derivation(client: Client, workspace: str) -> None:
    columns = ("Deriving", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console(), refresh_per_second=2) as progress:
        bar = progress.add_task("", total=None)
        last_status, last_change = None, time.monotonic()
        while True:
            status = client.queue_status(workspace)
            total = status["total_work_units"]
            left = status["pending_work_units"] + status["in_progress_work_units"]
            progress.update(bar, total=total, completed=total - left)
            if not left:
                break
            if status != last_status:
                last_status, last_change = status, time.monotonic()
            elif time.monotonic() - last_change > _STALL_SECONDS:
                raise UnavailableError("The queue does not move. Is a worker running?")
            time.sleep(0.5)
        # The counts leave out embedding, and this waits for that too.
        client.call("POST", workspace_path(workspace, "queue", "wait"), {"timeout": 50})
    if failed := status["failed_work_units"]:
        say(f"{failed} of {total} jobs failed. The server's log says why.", "yellow")


def _dream(client: Client, workspace: str, dream: Json) -> None:
    say(f"{dream['peer']} dreams.", "dim")
    body = {"observer": dream["peer"], "observed": dream["target"], "dream_type": "omni"}
    client.call("POST", workspace_path(workspace, "schedule_dream"), body)
    client.call("POST", workspace_path(workspace, "queue", "wait"), {"timeout": 300})


def _ask(client: Client, workspace: str, question: Json) -> None:
    say(f"\nAsking {question['peer']}: {question['query']}", "magenta")
    reply = proved_answer(
        client, workspace, question["peer"], question["query"], {}, about=question.get("target")
    )
    console().print(answer_tree(reply))
