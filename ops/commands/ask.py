"""`graphmem ask`."""

from pathlib import Path
from typing import get_args

import click

from graphmem.domain.answers import ReasoningLevel

from ..system.terminal import console
from .chain_tree import answer_tree
from .options import client_for, configure, home_option
from .workspace import profile_option, show_json, venue_option


@click.command()
@click.argument("question")
@click.option("--workspace", "-w", required=True, metavar="ID", help="The workspace to ask in.")
@click.option("--peer", "-p", required=True, metavar="ID", help="The peer whose memory answers.")
@click.option("--target", "-t", metavar="ID", help="Whom it is about, if not the peer itself.")
@click.option("--session", "-s", metavar="ID", help="Answer from this session alone.")
@click.option(
    "--level",
    "-l",
    type=click.Choice(get_args(ReasoningLevel)),
    help="How deep to go. Default: low.",
)
@venue_option("Where it is asked.")
@profile_option
@click.option("--json", "as_json", is_flag=True, help="Print the reply and its chains as JSON.")
@home_option
def ask(
    question: str,
    workspace: str,
    peer: str,
    target: str | None,
    session: str | None,
    as_json: bool,
    home: Path | None,
    level: str | None = None,
    **lens: object,
) -> None:
    """Ask a question, and show the answer's proof.

    Under the answer is each conclusion that it cites, and under that the messages it rests on.
    """
    from .answers import proved_answer

    with client_for(configure(home=home)) as client:
        if client.readiness()["status"] == "loading":
            click.echo("Waiting for the server to load its models.", err=True)
        client.wait_until_ready()
        reply = proved_answer(
            client, workspace, peer, question, lens, about=target, session=session, level=level
        )
    if as_json:
        show_json(reply)
    else:
        console().print(answer_tree(reply))
