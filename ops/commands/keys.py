"""`graphmem keys`."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import click

from graphmem.domain.types import Json
from graphmem.settings import Settings

from ..system.instance import running_instance
from ..system.ports import LOOPBACK, free_port
from ..system.tasks import in_thread, run_until_signalled
from .options import client_for, configure, home_option
from .workspace import show

if TYPE_CHECKING:
    from graphmem.client import Client

_PATH = "/v3/keys"
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


@click.group()
def keys() -> None:
    """Make, list and revoke keys.

    Once a key has been made, every request needs one. If the home has no server running, these
    commands start its Neo4j for a moment.
    """


@keys.command()
@click.option("--admin", is_flag=True, help="Reach everything, and manage every key.")
@click.option("--organization", "-o", metavar="ID", help="Its organization (default).")
@click.option("--workspace", "-w", metavar="ID", help="Reach this workspace alone.")
@click.option("--peer", "-p", metavar="ID", help="Reach this peer of the workspace alone.")
@click.option("--session", "-s", metavar="ID", help="Reach this session of the workspace alone.")
@click.option("--read-only", is_flag=True, help="Change nothing.")
@click.option("--untrusted", is_flag=True, help="Hold what it writes for review.")
@click.option("--expires", metavar="WHEN", help="An ISO time, or a span such as 12h or 30d.")
@click.option("--name", metavar="TEXT", help="A label for the list.")
@home_option
def create(
    admin: bool,
    organization: str | None,
    workspace: str | None,
    peer: str | None,
    session: str | None,
    read_only: bool,
    expires: str | None,
    name: str | None,
    home: Path | None,
    untrusted: bool = False,
) -> None:
    """Make a key and print it. It cannot be shown again.

    The narrowest option given sets its kind.
    """
    given = {
        "admin": admin,
        "session": session,
        "peer": peer,
        "workspace": workspace,
        "organization": organization,
    }
    kind = next((kind for kind, value in given.items() if value), None)
    if kind is None:
        raise click.UsageError("Say what it reaches: --admin, --organization or --workspace.")
    ids = {"workspace_id": workspace, "peer_id": peer, "session_id": session}
    terms = {
        "read_only": read_only,
        "untrusted": untrusted,
        "expires_at": _moment(expires),
        "name": name,
    }

    def mint(client: "Client") -> None:
        key = client.call("POST", _PATH, kind=kind, organization=organization, **ids, **terms)
        click.echo(key["key"])
        click.echo(f"This {kind} key has the id {key['id']}. It is not shown again.", err=True)

    _on_server(configure(home=home), mint)


@keys.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print them as JSON.")
@home_option
def list_keys(as_json: bool, home: Path | None) -> None:
    """List the keys, revoked and expired ones too."""

    def tell(client: "Client") -> None:
        titles = ("id", "kind", "reach", "state", "name")
        show(list(client.items("GET", _PATH)), as_json, titles, _row, "There are no keys.")

    _on_server(configure(home=home), tell)


@keys.command()
@click.argument("key_id", metavar="ID")
@click.option("--alone", is_flag=True, help="Leave the keys that it made.")
@home_option
def revoke(key_id: str, alone: bool, home: Path | None) -> None:
    """Revoke a key by its id, with the keys that it made, from the next request on."""

    def end(client: "Client") -> None:
        client.call("DELETE", f"{_PATH}/{quote(key_id, safe='')}{'?alone=true' * alone}")
        click.echo("The key is revoked.")

    _on_server(configure(home=home), end)


def _on_server(settings: Settings, act: Callable[["Client"], None]) -> None:
    """The first key must be made before a server may listen beyond loopback."""

    def call(reaching: Settings) -> None:
        with client_for(reaching) as client:
            act(client)

    if settings.url or running_instance(settings.home):
        return call(settings)
    from ..server.server import serve

    brief = settings.model_copy(
        update={"host": LOOPBACK, "port": free_port(), "worker": False, "api_key": None}
    )
    return run_until_signalled(
        serve(brief, lambda _: in_thread(partial(call, brief)), with_models=False)
    )


def _moment(expires: str | None) -> str | None:
    if span := re.fullmatch(r"(\d{1,5})([mhdw])", expires or ""):
        return (datetime.now(UTC) + timedelta(**{_UNITS[span[2]]: int(span[1])})).isoformat()
    return expires


def _row(key: Json) -> tuple[str, ...]:
    parts = (key[part] for part in ("organization", "workspace_id", "peer_id", "session_id"))
    kind = key["kind"] + " (read-only)" * key["read_only"] + " (untrusted)" * key["untrusted"]
    return key["id"], kind, "/".join(filter(None, parts)), _state(key), key["name"] or ""


def _state(key: Json) -> str:
    if key["revoked_at"]:
        return "revoked"
    if key["expires_at"] is None:
        return "active"
    end = datetime.fromisoformat(key["expires_at"])
    return "expired" if end <= datetime.now(UTC) else f"until {end:%Y-%m-%d %H:%M} UTC"
