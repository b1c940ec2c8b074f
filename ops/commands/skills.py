"""`graphmem skills`."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from graphmem.errors import ConflictError, NotFoundError, SetupError

from ..system.terminal import echo_text, say
from .workspace import json_option, show, with_memory

if TYPE_CHECKING:
    from graphmem.client import Memory, Skill

_SKILL = click.argument("skill")


@click.group()
def skills() -> None:
    """Review and export the procedures that worked in several sessions.

    SKILL is a skill's id, or its name.
    """


@skills.command("list")
@click.option("--state", type=click.Choice(["draft", "approved", "rejected"]), help="Only those.")
@json_option
@with_memory
def list_skills(
    memory: "Memory", state: Literal["draft", "approved", "rejected"] | None, as_json: bool
) -> None:
    """List the drafts and the approved skills."""
    found = [skill.as_json for skill in memory.skills(state)]
    show(
        found,
        as_json,
        ("id", "name", "state", "repo", "sessions"),
        lambda it: (it["id"], it["name"], it["state"], it["repo"] or "", str(len(it["sources"]))),
    )


@skills.command("show")
@_SKILL
@with_memory
def show_skill(memory: "Memory", skill: str) -> None:
    """Print a skill, and the sessions that it rests on."""
    found = _named(memory, skill)
    sources = "".join(f"- /sessions/{it.session_id}.md\n" for it in found.sources)
    echo_text(f"{found.content}\n## Sources\n\n{sources}")


@skills.command()
@_SKILL
@click.option("--name", metavar="NAME", help="A better name: small letters, digits and hyphens.")
@click.option("--description", metavar="TEXT", help="A better account of when to use it.")
@click.option("--undo", is_flag=True, help="Make it a draft again.")
@with_memory
def approve(
    memory: "Memory", skill: str, name: str | None, description: str | None, undo: bool
) -> None:
    """Let assistants recall a skill. Read its commands first."""
    found = _named(memory, skill).id
    if undo:
        return say(f"{memory.unapprove_skill(found).name} is a draft again.")
    approved = memory.approve_skill(found, name=name, description=description)
    return say(f"{approved.name} is approved.")


@skills.command()
@_SKILL
@with_memory
def reject(memory: "Memory", skill: str) -> None:
    """Put a skill aside, so that it is not drafted again."""
    say(f"{memory.reject_skill(_named(memory, skill).id).name} is rejected.")


@skills.command()
@_SKILL
@click.option(
    "--to",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write DIR/NAME/SKILL.md, as for .claude/skills. Default: print it.",
)
@click.option("--force", is_flag=True, help="Replace a file that differs.")
@with_memory
def export(memory: "Memory", skill: str, to: Path | None, force: bool) -> None:
    """Give an approved skill as a SKILL.md."""
    found = _named(memory, skill)
    text = memory.export_skill(found.id)
    if to is None:
        return echo_text(text)
    file = to / Path(found.name).name / "SKILL.md"
    try:
        if file.exists() and file.read_bytes() != text.encode() and not force:
            raise ConflictError(f"{file} exists, and differs. Give --force to replace it.")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
    except OSError as error:
        raise SetupError(f"Cannot write {file}: {error.strerror}.") from error
    return say(f"Wrote {file}")


def _named(memory: "Memory", skill: str) -> "Skill":
    found = [it for it in memory.skills() + memory.skills("rejected") if skill in (it.id, it.name)]
    if len(found) > 1:
        raise ConflictError(
            f"Several have that name. Give an id: {', '.join(it.id for it in found)}"
        )
    if not found:
        raise NotFoundError(f"There is no skill {skill!r} in the workspace {memory.workspace!r}.")
    return found[0]
