"""`graphmem imports`."""

import time

import click

from graphmem.domain.types import Json

from ..system.terminal import say
from .workspace import RemoteWorkspace, in_the_usual_workspace, json_option, show, show_json

_POLL_SECONDS = 0.3


@click.group()
def imports() -> None:
    """List imports, trace a row to its source, and roll an import back."""


@imports.command("list")
@json_option
@in_the_usual_workspace
def list_imports(place: RemoteWorkspace, as_json: bool) -> None:
    """List a workspace's imports, with the rows that each added."""
    found = place.listed("imports")
    show(found, as_json, ("id", "date", "source", "state", "rows"), _row)


@imports.command()
@click.argument("subject", metavar="ID")
@in_the_usual_workspace
def origin(place: RemoteWorkspace, subject: str) -> None:
    """Say where an imported message or conclusion came from."""
    found = place.call("GET", "origins", subject)
    say(f"{found['source']} ({found['format']}), {found['place']}, import {found['import_id']}")


@imports.command()
@click.argument("batch", metavar="ID")
@click.option("--dry-run", is_flag=True, help="Only count what would go.")
@json_option
@in_the_usual_workspace
def rollback(place: RemoteWorkspace, batch: str, dry_run: bool, as_json: bool) -> None:
    """Erase an import's rows, and all that was derived from them."""
    counts = place.client.call("DELETE", place.path("imports", batch), dry_run=dry_run)
    left = place.call("GET", "imports", batch)
    while left["state"] == "rolling_back" and not dry_run:
        time.sleep(_POLL_SECONDS)
        left = place.call("GET", "imports", batch)
    if as_json:
        return show_json(counts | {"dry_run": dry_run, "rows_left": sum(left["rows"].values())})
    gone = f"{counts['messages']:,} messages and {counts['conclusions']:,} beliefs"
    again = f"{counts['restored_conclusions']:,} beliefs that they had ended"
    if dry_run:
        return say(f"This would erase {gone}, and bring back {again}.")
    return say(f"Erased {gone}, and brought back {again}.")


def _row(batch: Json) -> tuple[str, ...]:
    rows = [f"{count:,} {kind}{'s' * (count > 1)}" for kind, count in batch["rows"].items()]
    rows += [f"{batch['forgotten']:,} of them forgotten"] * bool(batch["forgotten"])
    state = batch["state"].replace("_", " ")
    return batch["id"], batch["created_at"][:10], batch["source"], state, ", ".join(rows)
