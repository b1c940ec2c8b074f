"""`graphmem models`."""

import os
from pathlib import Path

import click
from rich.table import Column, Table

from graphmem.errors import ModelError
from graphmem.inference import catalogue, downloads
from graphmem.inference.catalogue import CatalogueEntry
from graphmem.inference.hardware import detect
from graphmem.settings import Settings
from graphmem.settings.routes import INHERITS, RouteTarget, shown

from ..server.roles import SETTING_OF, catalogue_role, endpoint_of, role_choices, served_roles
from ..server.settings_file import write_setting
from ..system.terminal import console, plain, say
from .options import configure, home_option

_role_option = click.option(
    "--role",
    type=click.Choice(list(SETTING_OF)),
    help="What the model is for. generate means both derive and chat, and is assumed for a model "
    "that is not in the catalogue.",
)


@click.group()
def models() -> None:
    """List, download and choose models.

    A model's NAME is a catalogue name, a Hugging Face name (owner/repo, or owner/repo:FILE to pick
    a GGUF file or a quantisation) or a local path.
    """


@models.command("list")
@home_option
def list_models(home: Path | None) -> None:
    """Show the catalogue, and what is in use."""
    settings = configure(home=home)
    in_use = _in_use(settings)
    headers = ("name", "role", Column("GB", justify="right"), "licence", "cached", "used for")
    table = Table(*headers, box=None, pad_edge=False)
    for entry in dict.fromkeys([*catalogue.entries().values(), *in_use]):
        size = f"{entry.gigabytes:g}" if entry.gigabytes else ""
        cached = "yes" if downloads.cached(entry, settings.cache) else ""
        roles = ", ".join(dict.fromkeys(in_use.get(entry, [])))
        table.add_row(plain(entry.name), entry.role, size, entry.licence, cached, roles)
    console().print(table)
    for role, targets in served_roles(settings).items():
        if role in settings.routes:
            say(f"{role} is routed to {', then '.join(target.label for target in targets)}")
        elif url := targets[0].url:
            say(f"{role} is served at {shown(url)}")


@models.command()
@click.argument("name", required=False)
@_role_option
@home_option
def pull(name: str | None, role: str | None, home: Path | None) -> None:
    """Download a model into the cache.

    With no NAME, download those in the settings, or else the defaults for this hardware.
    """
    settings = configure(home=home)
    named = catalogue.find(name, catalogue_role(role or _role_of(name))) if name else None
    for choices in [(named,)] if named else _local_choices(settings, role):
        entry, path = downloads.fetch_first(list(choices), settings.cache)
        say(f"{entry.name} is at {path}")


@models.command()
@click.argument("name")
@_role_option
@home_option
def use(name: str, role: str | None, home: Path | None) -> None:
    """Download a model and choose it in graphmem.toml.

    A running server keeps its models until it is restarted. `graphmem reindex` changes its
    embedding model at once.
    """
    settings = configure(home=home)
    role = role or _role_of(name)
    if not endpoint_of(role, settings):  # An endpoint has its own names and its own files.
        entry = catalogue.find(name, catalogue_role(role))
        downloads.fetch(entry, settings.cache)
        name = entry.name
    write_setting(settings.file, SETTING_OF[role], name)
    say(f"Set {SETTING_OF[role]} to {name} in {settings.file}. It applies from the next start.")
    for winner in _overriding(role, settings):
        say(f"{winner} is set too, and takes precedence.", "yellow")


def _role_of(name: str) -> str:
    known = (entry for entry in catalogue.entries().values() if name in (entry.name, entry.repo))
    return next((entry.role for entry in known), "generate")


def _local_targets(settings: Settings) -> list[tuple[str, RouteTarget]]:
    served = served_roles(settings).items()
    return [(role, target) for role, targets in served for target in targets if not target.url]


def _local_choices(settings: Settings, only: str | None) -> list[tuple[CatalogueEntry, ...]]:
    hardware = detect(settings)
    wanted = (
        tuple(role_choices(role, target, hardware))
        for role, target in _local_targets(settings)
        if only in (None, role, INHERITS.get(role), catalogue_role(role))
    )
    return list(dict.fromkeys(wanted))


def _in_use(settings: Settings) -> dict[CatalogueEntry, list[str]]:
    """The roles of each model."""
    hardware, in_use = detect(settings), dict[CatalogueEntry, list[str]]()
    for role, target in _local_targets(settings):
        try:
            choices = role_choices(role, target, hardware)
        except ModelError as error:  # This list is where that error sends the user.
            say(f"No model for {role}: {error}", "yellow")
        else:
            entry = downloads.best_cached(choices, settings.cache) or choices[0]
            in_use.setdefault(entry, []).append(role)
    return in_use


def _overriding(role: str, settings: Settings) -> list[str]:
    variable = f"GRAPHMEM_{SETTING_OF[role].upper()}"
    narrower = [SETTING_OF["derive"], SETTING_OF["chat"]] if role == "generate" else []
    winners = [name for name in narrower if getattr(settings, name)]
    covered = ("derive", "chat") if role == "generate" else (role,)
    routed = (it for it in settings.routes if it in covered or INHERITS.get(it) in covered)
    winners += [f"routes.{it}" for it in routed]
    return [variable, *winners] if os.environ.get(variable) else winners
