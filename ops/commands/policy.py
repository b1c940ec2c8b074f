"""`graphmem policy`, `peer`, `review` and `audit`."""

import tomllib
from typing import get_args

import click

from graphmem.domain.rules import KEY, Consent
from graphmem.domain.types import Json

from ..system.terminal import say
from .workspace import RemoteWorkspace, in_a_workspace, json_option, show, show_json

_IDS = click.argument("ids", metavar="ID...", nargs=-1, required=True)


@click.command()
@click.argument("changes", metavar="[SETTING=VALUE]...", nargs=-1)
@in_a_workspace
def policy(place: RemoteWorkspace, changes: tuple[str, ...]) -> None:
    """Show or change a workspace's memory policy.

    Each change is a line of TOML, such as lifetimes.role=30 or 'noise=["heartbeats"]'.
    """
    try:
        given = tomllib.loads("\n".join(changes))
    except tomllib.TOMLDecodeError as error:
        raise click.BadParameter(f"It is not TOML. Text needs quotes. {error}") from error
    rules = place.call("GET", "policy")["policy"]
    if isinstance(given.get("lifetimes"), dict):
        given["lifetimes"] = rules["lifetimes"] | given["lifetimes"]
    if given:
        place.call("PUT", body={"configuration": {KEY: rules | given}})
    show_json(place.call("GET", "policy"))


@click.group()
def peer() -> None:
    """A peer's consent, and all that is held about it."""


@peer.command()
@click.argument("name", metavar="PEER")
@click.argument("level", type=click.Choice(get_args(Consent)), required=False)
@click.option("--yes", is_flag=True, help="Do not ask before erasing.")
@in_a_workspace
def consent(place: RemoteWorkspace, name: str, level: str | None, yes: bool) -> None:
    """Show or set what may be remembered of a peer.

    A lower level erases what it does not cover.
    """
    if level in ("none", "stated") and not yes:
        what = "believed" if level == "none" else "inferred"
        click.confirm(f"Erase all that is {what} about this peer, for good?", abort=True)
    body = {"consent": level} if level else None
    found = place.call("PUT" if level else "GET", "peers", name, "consent", body=body)
    say(found["consent"] + " (the workspace's default)" * (not found["given"]))


@peer.command()
@click.argument("name", metavar="PEER")
@in_a_workspace
def export(place: RemoteWorkspace, name: str) -> None:
    """Print everything that is held about a peer, as JSON."""
    show_json(place.call("GET", "peers", name, "export"))


@click.group()
def review() -> None:
    """Approve or reject what untrusted keys wrote."""


@review.command("list")
@json_option
@in_a_workspace
def list_writes(place: RemoteWorkspace, as_json: bool) -> None:
    """List the writes that wait."""
    found = place.listed("review")
    fields = ("id", "type", "session_id", "peer_id", "content")
    show(found, as_json, fields, lambda it: [it[name] or "" for name in fields])


@review.command()
@_IDS
@in_a_workspace
def approve(place: RemoteWorkspace, ids: tuple[str, ...]) -> None:
    """Let writes into memory."""
    say(f"Approved {place.call('POST', 'review', 'approve', body={'ids': ids})['approved']}.")


@review.command()
@_IDS
@in_a_workspace
def reject(place: RemoteWorkspace, ids: tuple[str, ...]) -> None:
    """Delete writes that wait."""
    say(f"Rejected {place.call('POST', 'review', 'reject', body={'ids': ids})['rejected']}.")


@click.command()
@json_option
@in_a_workspace
def audit(place: RemoteWorkspace, as_json: bool) -> None:
    """List who widened, pinned, approved, rejected or forgot what."""
    found = place.listed("audit")
    show(found, as_json, ("when (UTC)", "key", "act", "of", "details"), _row)


def _row(act: Json) -> tuple[str, ...]:
    when = act["created_at"][:19].replace("T", " ")
    who = act["key_name"] or act["key_id"] or act["key_kind"] or ""
    what = f"{act['subject']} {act['peer'] or act['subject_id']}"
    return when, who, act["action"], what, " ".join(f"{k}={v}" for k, v in act["details"].items())
