"""`graphmem rederive`."""

import click

from ..system.terminal import say
from .workspace import RemoteWorkspace, in_the_usual_workspace

_WAIT_SECONDS = 30


@click.command()
@click.option("--session", "-s", metavar="ID", help="Only that session's messages.")
@click.option("--peer", "-p", metavar="ID", help="Only that peer's messages.")
@click.option("--dry-run", is_flag=True, help="Only count them.")
@click.option("--wait", is_flag=True, help="Return once the queue is empty. 1 if a job failed.")
@in_the_usual_workspace
def rederive(
    place: RemoteWorkspace, session: str | None, peer: str | None, dry_run: bool, wait: bool
) -> None:
    """Derive messages again, with the model that the server has now.

    What users have corrected or deleted stays as they left it. New messages go first.
    """
    body = {"session_id": session, "peer_id": peer, "dry_run": dry_run}
    count = place.call("POST", "rederive", body=body)["messages"]
    say(f"{count:,} messages {'would be' if dry_run else 'are'} queued to be derived again.")
    while wait and not dry_run:
        queue = place.call("POST", "queue", "wait", body={"timeout": _WAIT_SECONDS})
        if queue["drained"] and queue["failed_work_units"]:
            raise click.ClickException("Some jobs failed. `graphmem status` has the causes.")
        if queue["drained"]:
            return say("They are done.")
        click.echo(f"{queue['pending_work_units']:,} jobs wait.", err=True)
    return None
