"""The one server that a home may have, and how other commands find it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from graphmem.settings import Settings

from . import processes
from .files import sole_use
from .ports import local_url


@dataclass(frozen=True)
class Instance:
    process: psutil.Process
    url: str


def running_instance(home: Path) -> Instance | None:
    found = processes.recall(record_file(home))
    return Instance(found[0], found[1]["url"]) if found else None


def server_url(settings: Settings) -> str:
    if settings.url:
        return settings.url
    instance = running_instance(settings.home)
    return instance.url if instance else local_url(settings.port)


@contextmanager
def sole_instance(home: Path, url: str) -> Iterator[None]:
    other = running_instance(home)
    where = f" (pid {other.process.pid}, {other.url})" if other else ""
    refusal = (
        f"graphmem is already running on the home {home}{where}. "
        "Stop it with `graphmem down`, or pick another --home."
    )
    with sole_use(home / "server.lock", refusal):
        processes.remember(record_file(home), os.getpid(), psutil.Process().cmdline(), url=url)
        try:
            yield
        finally:
            record_file(home).unlink(missing_ok=True)


def record_file(home: Path) -> Path:
    return home / "server.json"
