"""Ridding a home's files of what was deleted. Half is done while Neo4j runs, half once it stops.

A plan on disk joins the halves, so a wipe that is cut off is done again.
"""

import json
import logging
import secrets
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from graphmem.errors import SetupError

from ..system.files import write_private
from .access import neo4j_folder
from .archives import LOGS, STORE, data_folder
from .conf import LOG_BYTES

if TYPE_CHECKING:
    from graphmem.db.graph import Graph, Transaction

log = logging.getLogger(__name__)

# The other indexes hold only ids and vectors, and in a large graph they take minutes to rebuild.
_OF_WORDS = ("entity_id", "entity_handle", "observation_name", "observation_slot")
_SMALL_INDEXES = 64 * 2**20
_MOST_PADDING = 64


def _plan_file(home: Path) -> Path:
    return data_folder(home) / "wipe.json"


async def is_due(home: Path, graph: "Graph", after: float) -> bool:
    """Whether something was deleted at least `after` seconds ago, and is still in the files."""
    from graphmem.store.deletion import wipes

    return _plan_file(home).exists() or (await wipes.age(graph) or -1) >= after


async def prepare(home: Path, graph: "Graph") -> None:
    """Neo4j's next checkpoint, as when it stops, then deletes the transaction logs of the past."""
    from graphmem.store.deletion import wipes

    from .records import is_known

    found, every_index = await wipes.layout(graph)
    if not is_known(data_folder(home) / STORE, found):
        raise SetupError(f"A store in the format {found} cannot be wiped.")
    root = data_folder(home) / STORE / "schema" / "index"
    is_small = _size(root) < _SMALL_INDEXES
    indexes = [
        f"{it['provider']}/{it['id']}"
        for it in every_index
        if is_small or it["type"] == "FULLTEXT" or it["name"] in _OF_WORDS
    ]

    async def plan(tx: "Transaction") -> int:
        await wipes.clear(tx)
        last = max(_log_numbers(home))
        write_private(_plan_file(home), json.dumps({"last_log": last, "indexes": indexes}))
        return last

    last = await graph.writing(plan)
    # Neo4j begins a new log only when one is full, and always keeps the last two.
    for _ in range(_MOST_PADDING):
        if max(_log_numbers(home)) > last + 1:
            break
        await wipes.pad_log(graph, secrets.token_bytes(LOG_BYTES // 4))
    await wipes.pad_log(graph, None)


def finish(home: Path) -> None:
    """Neo4j must not be running. It rebuilds the deleted indexes when it starts."""
    if not _plan_file(home).exists():
        return
    from .records import zero_unused

    plan, store = json.loads(_plan_file(home).read_bytes()), data_folder(home) / STORE
    if min(_log_numbers(home)) <= plan["last_log"]:
        log.warning("Neo4j did not stop in order, so deleted text will be wiped after it starts.")
        return
    zero_unused(store)
    for index in plan["indexes"]:
        if (folder := store / "schema" / "index" / index).exists():
            shutil.rmtree(folder)
    for file in (neo4j_folder(home) / "logs").glob("*.log*"):
        file.unlink()
    _plan_file(home).unlink()


def _log_numbers(home: Path) -> list[int]:
    files = (data_folder(home) / LOGS).glob("neostore.transaction.db.*")
    return [int(file.suffix[1:]) for file in files]


def _size(folder: Path) -> int:
    total = 0
    for file in folder.rglob("*"):
        try:
            total += file.stat().st_size
        except FileNotFoundError:  # Lucene has merged it away.
            continue
    return total
