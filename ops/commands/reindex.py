"""`graphmem reindex`."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphmem.domain.types import Json
from graphmem.errors import ModelError

from ..system.terminal import console, plain, say
from .options import client_for, configure, home_option
from .workspace import json_option, show_json

if TYPE_CHECKING:
    from graphmem.client import Client

_ROUTE = "/v3/reindex"
_POLL_SECONDS = 0.5
_PAUSE_PER_SECOND_OF_COUNTING = 5


@click.command()
@click.argument("model", required=False)
@click.option("--no-wait", is_flag=True, help="Return once the model is in use.")
@json_option
@home_option
def reindex(model: str | None, no_wait: bool, as_json: bool, home: Path | None) -> None:
    """Change the embedding model while serving.

    The server loads MODEL, switches to it, writes it into its graphmem.toml and rebuilds every
    vector. With no MODEL, it rebuilds those that are stale. Ctrl-C stops only the watching.
    """
    with client_for(configure(home=home)) as client:
        client.wait_until_ready()
        first = client.call("POST", _ROUTE, {"model": model and _as_the_server_knows(model)})
        last = _watched(_updates(client, first, ("loading",) + ("rebuilding",) * (not no_wait)))
    if as_json:
        show_json(last)
    if last["problem"]:
        raise ModelError(f"{last['problem']} The model is still {last['model']}.")
    if last["failures"]:
        raise ModelError(f"Rebuilding failed: {last['failures'][0]} Run `graphmem reindex` again.")
    if not as_json:
        rest = "The rebuilding goes on." if last["state"] == "rebuilding" else ""
        say(f"The embedding model is {last['model']}. {_counted(last)}. {rest}".strip())
        if last["warning"]:
            say(last["warning"], "yellow")


def _as_the_server_knows(model: str) -> str:
    """The server has another working folder. A catalogue name is never taken for a path."""
    from graphmem.inference import catalogue

    path = Path(model)
    return str(path.absolute()) if model not in catalogue.entries() and path.exists() else model


def _updates(client: "Client", progress: Json, states: tuple[str, ...]) -> Iterator[Json]:
    """Counting reads every node, so a large graph is asked less often."""
    took = 0.0
    yield progress
    while progress["state"] in states:
        time.sleep(max(_POLL_SECONDS, _PAUSE_PER_SECOND_OF_COUNTING * took))
        began = time.monotonic()
        progress = client.call("GET", _ROUTE)
        took = time.monotonic() - began
        yield progress


def _watched(updates: Iterator[Json]) -> Json:
    """The last one. A terminal has one line that changes, and a log a line for each tenth."""
    errors, shown = console(stderr=True), None
    with errors.status("") as line:
        for now in updates:
            doing = (
                f"Loading {now['loading']}" if now["loading"] else f"Rebuilding. {_counted(now)}"
            )
            line.update(plain(doing))
            step = now["state"], 10 * now["stale"] // max(now["total"], 1)
            if not errors.is_terminal and now["state"] != "idle" and step != shown:
                errors.print(plain(f"{doing}."), soft_wrap=True)
            shown = step
    return now


def _counted(progress: Json) -> str:
    return f"{progress['total'] - progress['stale']:,} of {progress['total']:,} items are indexed"
