"""`graphmem beliefs` and `graphmem canon`."""

from typing import get_args

import click

from graphmem.domain.rules import Kind
from graphmem.domain.types import Json

from ..system.terminal import echo_text, say
from .workspace import (
    RemoteWorkspace,
    in_a_workspace,
    json_option,
    profile_option,
    show,
    venue_option,
    where,
)

_ID = click.argument("conclusion", metavar="ID")


@click.group()
def beliefs() -> None:
    """List, widen, pin and reject beliefs."""


@beliefs.command("list")
@click.option("--peer", "-p", metavar="ID", help="Only those that this peer holds.")
@click.option("--target", "-t", metavar="ID", help="Only those about this peer.")
@click.option("--kind", type=click.Choice(get_args(Kind)), metavar="KIND", help="Only that kind.")
@venue_option("Only those that hold there.")
@profile_option
@click.option("--suggested", is_flag=True, help="Only those that a dream would widen.")
@click.option("--ended", is_flag=True, help="With those that have ended or expired.")
@json_option
@in_a_workspace
def list_beliefs(
    place: RemoteWorkspace,
    peer: str | None,
    target: str | None,
    kind: str | None,
    venue: Json,
    profile: str | None,
    suggested: bool,
    ended: bool,
    as_json: bool,
) -> None:
    """List beliefs, with where and how long each holds."""
    given = {"observer_id": peer, "observed_id": target, "kind": kind, "suggested": suggested}
    filters = {name: value for name, value in given.items() if value}
    body = {"filters": filters, "venue": venue, "profile": profile, "include_ended": ended}
    found = place.listed("conclusions", body=body)
    show(found, as_json, ("id", "belief"), _row)


@beliefs.command()
@_ID
@venue_option("A level of its venue to keep.")
@click.option("--everywhere", is_flag=True, help="Keep none.")
@in_a_workspace
def widen(place: RemoteWorkspace, conclusion: str, venue: Json, everywhere: bool) -> None:
    """Let a belief hold beyond where it was said."""
    if bool(venue) == everywhere:
        raise click.UsageError("Give either --venue or --everywhere.")
    found = place.call("POST", "conclusions", conclusion, "widen", body={"venue": venue})
    say(f"Its venue is now: {where(found['venue'])}")


@beliefs.command()
@_ID
@click.option("--undo", is_flag=True, help="Let it expire again.")
@in_a_workspace
def pin(place: RemoteWorkspace, conclusion: str, undo: bool) -> None:
    """Keep a belief from expiring."""
    found = place.call("DELETE" if undo else "POST", "conclusions", conclusion, "pin")
    say(f"It lasts: {_lasts(found)}")


@beliefs.command()
@_ID
@in_a_workspace
def reject(place: RemoteWorkspace, conclusion: str) -> None:
    """End a belief or a canon candidate, for everyone who holds it."""
    place.call("POST", "conclusions", conclusion, "reject", body={"all_observers": True})
    say("It is rejected.")


@click.group()
def canon() -> None:
    """Review and export what belongs in a project's own docs."""


@canon.command("list")
@click.option("--repo", metavar="NAME", help="Only those of this repository.")
@json_option
@in_a_workspace
def list_candidates(place: RemoteWorkspace, repo: str | None, as_json: bool) -> None:
    """List the canon candidates."""
    found = place.listed("canon", body={"venue": {"repo": repo}})
    show(
        found,
        as_json,
        ("id", "venue", "approved", "candidate"),
        lambda it: (it["id"], where(it["venue"]), "yes" * it["approved"], it["content"]),
    )


@canon.command()
@_ID
@click.option("--undo", is_flag=True, help="Take the approval back.")
@in_a_workspace
def approve(place: RemoteWorkspace, conclusion: str, undo: bool) -> None:
    """Mark a candidate as fit for the docs."""
    place.call("DELETE" if undo else "POST", "conclusions", conclusion, "approve")
    say("It is no longer approved." if undo else "It is approved.")


@canon.command()
@click.option("--repo", metavar="NAME", help="Only those of this repository.")
@click.option("--approved", is_flag=True, help="Only those that were approved.")
@in_a_workspace
def export(place: RemoteWorkspace, repo: str | None, approved: bool) -> None:
    """Print the candidates as lines for an AGENTS.md."""
    text = place.client.text(place.path("canon", "export"), repo=repo, approved=approved)
    echo_text(text)


def _row(belief: Json) -> tuple[str, ...]:
    venue = where(belief["venue"])
    if belief["suggested_venue"] is not None:
        venue += f" (suggested: {where(belief['suggested_venue'])})"
    facts = f"{belief['kind']}, held by {belief['observer_id']}, {venue}, {_lasts(belief)}"
    return belief["id"], f"{belief['content']} ({facts})"


def _lasts(belief: Json) -> str:
    if belief["until"]:
        return str(belief["ended_because"])
    if belief["expires_at"]:
        return f"until {belief['expires_at'][:10]}"
    return "pinned" if belief["pinned"] else "for good"
