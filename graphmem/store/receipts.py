"""Receipts, which let a repeated request get its first result instead of writing again."""

from graphmem.errors import ConflictError
from graphmem.ids import fingerprint
from graphmem.store.graph import Transaction

KEPT_HOURS = 24


async def claim(
    tx: Transaction, workspace: str, key: str, request: str, ids: list[str]
) -> list[str] | None:
    """Record that `request` makes `ids`; or, if `key` was seen before, return what it made then."""
    [receipt] = await tx.run(
        "receipts.claim", workspace=workspace, key=fingerprint(key), request=request, ids=ids
    )
    if receipt["request"] != request:
        raise ConflictError("This Idempotency-Key was already used for a different request.")
    return None if receipt["ids"] == ids else list(receipt["ids"])
