"""`graphmem forget`."""

from typing import TYPE_CHECKING

import click

from ..system.terminal import say
from .workspace import with_memory

if TYPE_CHECKING:
    from graphmem.client import Memory

_SECONDS = 240


@click.command()
@click.argument("topic")
@click.option("--peer", "-p", metavar="ID", help="Only what is by, to or about this peer.")
@click.option("--dry-run", is_flag=True, help="Only show what would go.")
@click.option("--yes", is_flag=True, help="Forget it without asking.")
@with_memory
def forget(memory: "Memory", topic: str, peer: str | None, dry_run: bool, yes: bool) -> None:
    """Forget all that is about TOPIC, such as "my health".

    It shows the messages and beliefs that would go, and asks.
    """
    found = memory.preview_topic(topic, peer=peer, seconds=_SECONDS)
    for message in found.messages:
        say(f"Message from {message.peer_id}: {message.content}")
    for label, beliefs in (
        ("Belief that goes", found.lost),
        ("Belief that returns", found.restored),
    ):
        for belief in beliefs:
            say(f"{label}: {belief.content}")
    if not found.complete:
        say("There may be more. Run this again afterwards.")
    if not (found.counts.messages or found.counts.conclusions):
        return say("Nothing was found on that topic.")
    counts = {"message": found.counts.messages, "belief": found.counts.conclusions}
    amount = " and ".join(f"{n} {noun}{'s' * (n != 1)}" for noun, n in counts.items())
    if dry_run:
        return say(f"This would forget {amount}.")
    if not yes:
        click.confirm(f"Forget {amount} for good?", abort=True)
    memory.forget(found.selection)
    return say(f"Forgot {amount}.")
