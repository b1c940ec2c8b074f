"""`graphmem import`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click

from graphmem.domain.types import Json
from graphmem.errors import InvalidInputError
from graphmem.settings import Settings

from ..importing.formats.options import FORMATS
from ..system.terminal import console, say
from .options import client_for, configure, home_option
from .workspace import json_option, show_json, usual_workspace_option

if TYPE_CHECKING:
    from ..importing.row_store import RowStore


_FATES = {
    "added": "added",
    "resumed": "added by an earlier run of this import",
    "repeated": "there already",
    "refused": "refused",
}
_RESUMES = "Those are kept. Run the same command again to carry on."
_INTERRUPTED = 130
_FILE = click.Path(dir_okay=False, path_type=Path)


def _columns(_: click.Context, __: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    if bad := [part for part in given if "=" not in part]:
        raise click.BadParameter(f"{bad[0]!r} is not FIELD=HEADER, as in content=Body.")
    return dict(part.split("=", 1) for part in given)


@click.command("import")
@click.argument("source")
@usual_workspace_option
@click.option("--plan", type=_FILE, metavar="FILE", help="Only sort the rows into lanes, in FILE.")
@click.option("--apply", type=_FILE, metavar="FILE", help="Import what the plan FILE approves.")
@click.option(
    "--stale-after",
    type=click.IntRange(1, 36_500),
    metavar="DAYS",
    help="For a plan: how old is stale.",
)
@click.option("--all", "unsorted", is_flag=True, help="Also import what a plan would hold back.")
@click.option("--skip-bad", is_flag=True, help="Import the rest if some rows cannot be read.")
@click.option(
    "--derive/--no-derive", default=None, help="Learn from messages. Default: unless from Honcho."
)
@click.option(
    "--format",
    "named",
    type=click.Choice(FORMATS),
    metavar="NAME",
    help="Default: detected.",
)
@click.option("--peer", "-p", metavar="ID", help="The user, where the source names none.")
@click.option("--agent", metavar="ID", help="The assistant, in a chat export.")
@click.option("--session", "-s", metavar="ID", help="For messages that name none.")
@click.option("--type", type=click.Choice(["message", "fact"]), help="For rows that do not say.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read 01/02/2024.")
@click.option("--timezone", metavar="NAME", help="Of times that have none. Default: UTC.")
@click.option("--encoding", metavar="NAME", help="Default: detected.")
@click.option(
    "--column",
    "columns",
    metavar="FIELD=HEADER",
    multiple=True,
    callback=_columns,
    help="Where a field is. In JSON it may be a path, as in peer=author.name.",
)
@click.option("--source-workspace", metavar="ID", help="Which of Honcho's. Default: --workspace.")
@click.option(
    "--source-key", envvar="HONCHO_API_KEY", metavar="KEY", help="Default: HONCHO_API_KEY."
)
@json_option
@home_option
def import_(
    source: str,
    workspace: str | None,
    plan: Path | None,
    apply: Path | None,
    stale_after: int | None,
    unsorted: bool,
    skip_bad: bool,
    derive: bool | None,
    named: str | None,
    as_json: bool,
    home: Path | None,
    **reading: Any,
) -> None:
    """Bring in messages and facts from a file, a folder or a Honcho server's address.

    Run it again to carry on after an interruption. No row is added twice. The exit code is 1 if
    a row was held back or refused, or the counts do not reconcile.
    """
    from ..importing import plans
    from ..importing.formats import sources
    from ..importing.row_store import RowStore

    if sum(map(bool, (plan, apply, unsorted))) > 1:
        raise click.UsageError("Give only one of --plan, --apply and --all.")
    if stale_after and not plan:
        raise click.UsageError("--stale-after goes with --plan.")
    settings = configure(home=home, workspace=workspace)
    reading["source_workspace"] = reading["source_workspace"] or workspace
    options = sources.ImportOptions(**{name: given for name, given in reading.items() if given})
    kind = named or sources.detect(source, options)
    if kind == "graphmem":
        if plan or apply:
            raise click.UsageError("An export of graphmem's is imported whole, with no plan.")
        return _import_graph(settings, Path(source), workspace, as_json)
    with RowStore() as stage:
        with _progress("Reading", None, "Nothing was imported.") as update:
            for row in sources.read(source, kind, options):
                stage.add(row)
                update(advance=1)
        outcome: Json = {"format": kind}
        if plan:
            stage.sort(timedelta(days=stale_after) if stale_after else None)
            plans.write(stage, plan)
        elif apply:
            outcome["not_in_plan"] = plans.follow(stage, apply)
        else:
            outcome["skipped"] = _bad_rows(stage, skip_bad)
            outcome["held"] = 0 if unsorted else _held_by_sorting(stage)
        outcome |= {"rows": sum(stage.counts().values()), "lanes": stage.counts()}
        if not plan:
            outcome |= _send(settings, stage, _name_of(source), kind, derive)
    (show_json if as_json else _show)(outcome | ({"plan": str(plan)} if plan else {}))
    if outcome.get("refusals") or outcome.get("held") or not outcome.get("reconciles", True):
        raise SystemExit(1)
    return None


def _bad_rows(stage: "RowStore", skip: bool) -> list[Json]:
    from ..importing.plans import listed

    bad = [{"place": it.row.place, "reason": it.row.reason} for it in stage.rows("blocked")]
    if bad and not skip:
        opening = "Nothing was imported. Mend these rows, or give --skip-bad or --plan."
        raise InvalidInputError(listed(opening, [*map(_named, bad)]))
    return bad


def _held_by_sorting(stage: "RowStore") -> int:
    before = stage.counts()["approved"]
    stage.sort(None)
    return before - stage.counts()["approved"]


def _send(settings: Settings, stage: "RowStore", name: str, kind: str, derive: bool | None) -> Json:
    from ..importing.upload import Sender

    with (
        client_for(settings) as client,
        _progress("Importing", stage.counts()["approved"], _RESUMES) as update,
    ):
        sender = Sender(client, settings.workspace, name, kind, derive)
        report = sender.send(stage, lambda rows: update(advance=rows))
    counts = {fate: report.fates[fate] for fate in _FATES}
    checked = {
        "stored": report.stored,
        "reconciles": report.reconciles,
        "refusals": report.refusals,
    }
    return {"workspace": settings.workspace, "import_id": report.batch} | counts | checked


def _import_graph(settings: Settings, path: Path, workspace: str | None, as_json: bool) -> None:
    from ..importing.graphs import import_graph

    with (
        client_for(settings) as client,
        _progress("Importing", None, _RESUMES) as update,
    ):
        outcome = import_graph(
            client, path, workspace, lambda done, of: update(completed=done, total=of)
        )
    if as_json:
        return show_json(outcome)
    return say("\n".join(f"{name.replace('_', ' ')}: {value}" for name, value in outcome.items()))


@contextmanager
def _progress(doing: str, total: int | None, if_stopped: str) -> Iterator[Callable[..., None]]:
    """Yields a function that takes the options of rich's `Progress.update`."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    shown = console(stderr=True)
    columns = doing, BarColumn(), MofNCompleteColumn(), "rows"
    with Progress(*columns, console=shown, transient=True, disable=not shown.is_terminal) as bar:
        try:
            yield partial(bar.update, bar.add_task(doing, total=total))
        except KeyboardInterrupt:
            [task] = bar.tasks
            done = f"{task.completed:,.0f}" + (f" of {task.total:,.0f}" if task.total else "")
            click.echo(f"Stopped after {doing.lower()} {done} rows. {if_stopped}", err=True)
            raise SystemExit(_INTERRUPTED) from None


def _name_of(source: str) -> str:
    """With no folder, user or password."""
    address = urlsplit(source)
    is_remote = address.scheme in ("http", "https")
    return (address.hostname if is_remote else Path(source).resolve().name) or "unnamed"


def _named(row: Json) -> str:
    return f"{row['place'][:1].upper()}{row['place'][1:]}: {row['reason']}"


def _show(outcome: Json) -> None:
    lanes = ", ".join(f"{count:,} {lane}" for lane, count in outcome["lanes"].items() if count)
    say(f"Read {outcome['rows']:,} rows as {outcome['format']}{': ' * bool(lanes)}{lanes}.")
    if "plan" in outcome:
        return say(f"Nothing was imported. Edit the lanes in {outcome['plan']}, then --apply it.")
    if outcome.get("not_in_plan"):
        say(f"Of those for review, {outcome['not_in_plan']:,} are not in the plan.")
    if held := outcome.get("held"):
        say(f"Held back {held:,}. See why with --plan, or import them with --all.", "yellow")
    for row in [*outcome.get("skipped", ()), *outcome["refusals"]]:
        say(_named(row), "yellow")
    fates = [f"{outcome[fate]:,} {words}" for fate, words in _FATES.items() if outcome[fate]]
    say(f"Of those approved: {', '.join(fates) or 'there are none'}.")
    if not outcome["reconciles"]:
        say(f"The counts do not reconcile: the server has {outcome['stored']:,} rows.", "red")
    elif outcome["stored"]:
        say(f"The server has all {outcome['stored']:,} rows of the import {outcome['import_id']}.")
        say(f"Undo: graphmem imports rollback {outcome['import_id']} -w {outcome['workspace']}")
    return None
