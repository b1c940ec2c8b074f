import asyncio
import json
import re

import pytest

from graphmem.inference.usage import COUNTS
from graphmem.ops.commands import status

USAGE = {"role": "dream", "model": "big", "url": "http://box/v1"} | dict.fromkeys(COUNTS, 2)


@pytest.mark.parametrize("is_admin", [True, False])
def test_status_shows_an_admin_the_models_usage(graphmem, monkeypatch, web, is_admin):
    work = {"usage": [USAGE], "backlog": [{"kind": "embed", "jobs": 7, "seconds_left": 600}]}
    body = json.dumps({"status": "ready", "models": {"chat": "small"}} | work).encode()
    web.reply = lambda path: (200 if is_admin or path != "/v3/server" else 403, body)
    monkeypatch.setenv("GRAPHMEM_URL", web.url)
    monkeypatch.setattr(status, "_show_workspaces", lambda *_: None)

    result = graphmem("status")

    assert result.exit_code == 0
    assert bool(re.search(r"dream +big at http://box/v1( +2){7}", result.output)) == is_admin
    assert ("7 embed (about 10 min)" in result.output) == is_admin


async def test_status_shows_one_workspace_and_the_servers_backlog(
    graphmem, monkeypatch, thinking_url, talk
):
    await talk.post("ana", "I keep bees.")
    monkeypatch.setenv("GRAPHMEM_URL", thinking_url)
    shown = (await asyncio.to_thread(graphmem, "status", "-w", talk.workspace.id)).output
    assert re.search(r"Unfinished jobs: .*\d embed", shown)
    assert shown.count(talk.workspace.id) == 2
    assert (await asyncio.to_thread(graphmem, "status", "-w", "none")).exit_code == 1
