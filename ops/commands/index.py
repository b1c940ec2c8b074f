"""`graphmem index`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphmem.domain.types import Json

from ..system.terminal import say
from .options import client_for, configure, home_option
from .workspace import show_json

if TYPE_CHECKING:
    from ..codebase.upload import Changes

log = logging.getLogger(__name__)

_LONGEST_REPO = 500
_SKIPPED = {
    "file": "%s is left out: %s.",
    "outline": "%s has no symbols or imports: %s.",
    "part": "%s may lack some symbols or imports: %s.",
}


@click.command()
@click.argument("path", default=".", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--workspace", "-w", metavar="ID", help="Where to keep it. Default: the `workspace` setting."
)
@click.option(
    "--repo", metavar="NAME", help="The repo's name. Default: from its git remote, or its folder."
)
@click.option("--dry-run", is_flag=True, help="List what would be sent and removed.")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as JSON.")
@home_option
def index(
    path: Path,
    workspace: str | None,
    repo: str | None,
    dry_run: bool,
    as_json: bool,
    home: Path | None,
) -> None:
    """Put a repo's files, symbols and imports in the graph.

    PATH is the repo, or a folder or file in it; by default, the current folder. Only what has
    changed is sent, and never a file's contents or anything that git ignores.
    """
    from ..assistants.repos import repo_of
    from ..codebase.upload import ServerCopy

    settings = configure(home=home, workspace=workspace)
    name, root = repo_of(path)
    name = _checked(name if repo is None else repo)
    with client_for(settings) as client:
        copy = ServerCopy(client, settings.workspace, name)
        changes = copy.compare(root, "/".join(path.resolve().relative_to(root).parts))
        if not dry_run:
            copy.apply(changes)
    outcome = {"repo": name, "workspace": settings.workspace, "dry_run": dry_run} | _counts(changes)
    if as_json:
        show_json(outcome)
    else:
        _show(outcome)
    if not (changes.changed or changes.unchanged):
        log.warning("%s holds no file to index. Does git ignore it?", path)


def _checked(name: str) -> str:
    if not (name.strip() and len(name) <= _LONGEST_REPO and name.isprintable()):
        problem = f"a repo's name has 1 to {_LONGEST_REPO} printable characters."
        raise click.BadParameter(problem, param_hint="--repo")
    return name


def _counts(changes: "Changes") -> Json:
    files = changes.changed + changes.unchanged
    return {
        "sent": [file.path for file in changes.changed],
        "unchanged": len(changes.unchanged),
        "removed": changes.removed,
        "symbols": sum(len(file.symbols) for file in files),
        "imports": sum(len(file.imports) + len(file.modules) for file in files),
        "skipped": [omission._asdict() for omission in changes.omissions],
    }


def _show(outcome: Json) -> None:
    for omission in outcome["skipped"]:
        log.warning(_SKIPPED[omission["skipped"]], omission["path"] or ".", omission["reason"])
    sent, removed = ("to send", "to remove") if outcome["dry_run"] else ("sent", "removed")
    if outcome["dry_run"]:
        for sign, paths in (("+", outcome["sent"]), ("-", outcome["removed"])):
            for path in paths:
                say(f"{sign} {path}")
    say(
        f"{outcome['repo']} in {outcome['workspace']}: {len(outcome['sent']):,} {sent}, "
        f"{outcome['unchanged']:,} unchanged, {len(outcome['removed']):,} {removed}; "
        f"symbols: {outcome['symbols']:,}, imports: {outcome['imports']:,}."
    )
