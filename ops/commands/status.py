"""`graphmem status`."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.table import Column, Table

from graphmem.domain.types import Json
from graphmem.errors import GraphmemError

from ..system.terminal import console, plain, say
from .options import client_for, configure, home_option

if TYPE_CHECKING:
    from graphmem.client import Client

_COUNTS = ("pending", "in_progress", "completed", "failed")


_MOST_WORKSPACES = 20


@click.command()
@click.option("--workspace", "-w", metavar="ID", help="Only this one. Default: the newest 20.")
@home_option
def status(workspace: str | None, home: Path | None) -> None:
    """Show the server's state, models, queues and hygiene.

    Exits with 1 if no server answers.
    """
    with client_for(configure(home=home)) as client:
        readiness = client.readiness()
        if not client.takes_writes():
            say(f"graphmem at {client.url} takes no writes now. {readiness.get('detail', '')}")
            return
        say(f"graphmem is up at {client.url}", "bold")
        say(_models_line(readiness))
        with suppress(GraphmemError):  # Only an admin's key may see it.
            server = client.call("GET", "/v3/server")
            if backlog := server.get("backlog"):
                say(_backlog_line(backlog))
            if usage := server.get("usage"):
                console().print(_usage_table(usage), "")
        _show_workspaces(client, workspace)


def _show_workspaces(client: "Client", only: str | None) -> None:
    from graphmem.client.connection import RefusalError, workspace_path

    page: Json = {"items": [{"id": only}], "total": 1}
    if not only:
        page = client.call("POST", "/v3/workspaces/list", size=_MOST_WORKSPACES, reverse=True)
    queues, hygiene = {}, {}
    for name in (str(it["id"]) for it in reversed(page["items"])):
        try:
            hygiene[name] = client.call("GET", workspace_path(name, "hygiene"))
            queues[name] = client.queue_status(name)
        except RefusalError as refusal:
            if only or refusal.status != 404:  # Else it was deleted meanwhile.
                raise
    if not queues:
        return say("There are no workspaces yet.")
    console().print(_queue_table(queues), "", _hygiene_table(hygiene))
    if page["total"] > _MOST_WORKSPACES:
        say(f"These are the newest of {page['total']:,} workspaces. For another, give -w.")
    return None


def _backlog_line(backlog: list[Json]) -> str:
    def told(row: Json) -> str:
        left = f" (about {_age(row['seconds_left'])})" if row["seconds_left"] else ""
        return f"{row['jobs']:,} {row['kind']}{left}"

    return f"Unfinished jobs: {', '.join(map(told, backlog))}"


def _models_line(readiness: Json) -> str:
    if readiness["status"] != "ready":
        return f"Models: {readiness['status']}. {readiness['detail']}"
    return "Models: " + ", ".join(f"{name} ({role})" for role, name in readiness["models"].items())


def _usage_table(usage: list[Json]) -> Table:
    counts = [it for it in usage[0] if it not in ("role", "position", "model", "url")]
    columns = [Column(count.replace("_", " "), justify="right") for count in counts]
    table = Table("role", "model", *columns, box=None, pad_edge=False)
    for row in usage:
        model = " at ".join(dict.fromkeys(filter(None, [row["model"], row["url"]])))
        table.add_row(plain(row["role"]), plain(model), *(f"{row[it]:.0f}" for it in counts))
    return table


def _queue_table(queues: Mapping[str, Json]) -> Table:
    columns = [Column(count.replace("_", " "), justify="right") for count in _COUNTS]
    table = Table("workspace", *columns, box=None, pad_edge=False)
    for workspace, queue in queues.items():
        table.add_row(plain(workspace), *(str(queue[f"{count}_work_units"]) for count in _COUNTS))
    return table


def _hygiene_table(hygiene: Mapping[str, Json]) -> Table:
    titles = ("facts", "duplicates", "observers per fact", "rejected")
    columns = [Column(title, justify="right") for title in titles]
    table = Table("workspace", *columns, "oldest waiting job", box=None, pad_edge=False)
    for workspace, its in hygiene.items():
        job = its["oldest_waiting_job"]
        table.add_row(
            plain(workspace),
            str(its["facts"]),
            str(its["duplicates"]),
            f"{its['observers_per_fact']:.1f}",
            str(its["rejected_facts"]),
            plain(f"{job['kind']}, {_age(job['seconds'])}" if job else "none"),
        )
    return table


def _age(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit}"
    return f"{seconds:.0f} s"
