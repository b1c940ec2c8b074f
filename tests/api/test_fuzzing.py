"""schemathesis makes requests from the OpenAPI document, valid and not. None may get a 5xx."""

import asyncio
import contextlib
import os
import socket
import unittest
from collections import Counter

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from graphmem.webhooks import addresses
from tests.support.jobs import cypher

EXAMPLES = int(os.environ.get("GRAPHMEM_TEST_FUZZ_EXAMPLES", "2"))


def fuzz(url, known, headers):
    """Each request that was sent, with its status."""
    sent = []
    schema = schemathesis.openapi.from_url(f"{url}/openapi.json")
    operations = [found.ok() for found in schema.get_all_operations()]
    # Deletes go last, so that the others meet real data.
    for operation in sorted(operations, key=lambda it: (it.method == "delete", -len(it.path))):
        for mode in GenerationMode:

            @settings(
                max_examples=EXAMPLES,
                suppress_health_check=list(HealthCheck),
                phases=[Phase.generate],
            )
            @given(operation.as_strategy(generation_mode=mode), st.integers(0, 3))
            def send(case, roll):
                if roll < 3:
                    given_ids = case.path_parameters or {}
                    case.path_parameters = {
                        name: known.get(name, given_ids[name]) for name in given_ids
                    }
                if case.path.endswith("/wait"):
                    case.query = {"timeout": 0}
                    case.body = (
                        case.body | {"timeout": 0} if isinstance(case.body, dict) else case.body
                    )
                sent.append((case, case.call(base_url=url, headers=headers).status_code))

            # Some operations take nothing that could be invalid.
            with contextlib.suppress(unittest.SkipTest, Unsatisfiable):
                send()
    assert {case.operation.label for case, _ in sent} == {it.label for it in operations}
    return sent


async def test_no_request_gets_a_5xx(
    say, thinking, thinking_url, workspace, mint, graph, monkeypatch
):
    async def resolve(host):
        raise socket.gaierror

    monkeypatch.setattr(addresses, "resolve", resolve)
    await thinking.post("/sessions", json={"id": "s", "scopes": ["c"]})
    message = await say("ana", "I keep bees.")
    [conclusion] = (await thinking.post("/conclusions/list")).json()["items"]
    known = {"workspace_id": workspace.id, "peer_id": "ana", "session_id": "s", "scope_id": "c"}
    known |= {"message_id": message["id"], "conclusion_id": conclusion["id"]}
    admin = await mint(kind="admin")
    try:
        sent = await asyncio.to_thread(fuzz, thinking_url, known, admin)
    finally:
        # No worker is to call what was registered.
        await cypher(graph, "MATCH (n:Webhook) DELETE n")
    assert [
        (c.operation.label, c.path_parameters, c.query, c.body)
        for c, status in sent
        if status >= 500
    ] == []
    statuses = Counter(status // 100 for _, status in sent)
    assert min(statuses[2], statuses[4]) > 100
