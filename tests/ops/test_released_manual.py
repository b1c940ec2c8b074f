"""The examples in the manual of the first release, which must go on working."""

import asyncio
import shlex

import pytest
from honcho import Honcho

from graphmem.client import Client, Lens, Venue
from graphmem.ops.cli import cli
from graphmem.settings import load_settings
from tests.support.story import working_on

RUN = """
ls /repos
cat /peers/ana.md --peer ana
grep -i 'porto|oporto' /peers
export memory.jsonl -w {w}
export ana.jsonl -w {w} -p ana
export memory.md -w {w}
import memory.jsonl -w {w}-copy
import standup.csv -w {w} --plan plan.csv
import standup.csv -w {w} --apply plan.csv
import facts.jsonl -w {w} --all
index .
skills list
models list
"""
# Other tests run these, with a server or a home of their own.
PARSED = """
keys create --admin
keys create --organization acme --workspace shop --read-only --expires 30d
keys revoke ID
up --host 0.0.0.0 --no-open
connect claude-code
backup memory.zip
restore standup.csv
browser changes
demo --keep
canary --json --timeout 60 -w shop
imports rollback b3f09a71c2d4e -w home
models use owner/repo:Q5_K_M
reindex multilingual-minilm
skills approve cut-release-publish --name release
skills export release --to .claude/skills
down
scrub
worker
"""
FILES = {
    "standup.csv": "session,peer,created_at,content\n"
    "standup,ana,2026-03-04 09:30,I moved to Zürich.",
    "facts.jsonl": '{"id": "f1", "peer": "bot", "about": "ana", "fact": "Ana lives in Zürich."}\n'
    '{"id": "f2", "peer": "bot", "about": "ana", "fact": "Ana lives in Europe.",'
    ' "premises": ["f1"]}',
    "home/graphmem.toml": """
port = 8100
llm_url = "http://127.0.0.1:11434/v1"
llm_model = "qwen3:8b"
webhook_allow_private = ["10.1.0.0/16", "127.0.0.1"]
[routes]
derive = "smollm3-3b"
dream = [{url = "http://gpu-box:8080/v1", timeout = 60}, "smollm3-3b"]
chat_max = [{url = "https://llm.example.com/v1", model = "large", api_key_env = "LLM_KEY"}, "local"]
""",
}


@pytest.fixture(autouse=True)
def _files(graphmem, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "utf-8")


def python_examples(url, name):
    with Client(url, key=None) as client:
        memory = client.memory(name)
        said = memory.say("monday", "ana", "I live in Porto.")
        memory.wait()
        of_ana = memory.seen_by("ana").through(Lens(venue=Venue(repo="shop")))
        [item] = [it for it in of_ana.recall("Where does Ana live?") if it.type == "conclusion"]
        assert [edge.quote for edge in memory.chain(item.id).edges] == [said.content]
        assert memory.forget_message("monday", said.id, dry_run=True).conclusions == 1
    honcho = Honcho(base_url=url, workspace_id=name)
    ana = honcho.peer("ana")
    assert "Porto" in ana.chat("Where does Ana live?", target=ana, reasoning_level="medium")
    assert not [*ana.conclusions_of(ana).list(filters={"as_of": "2024-03-01T00:00:00Z"})]
    venue = {"server": "acme", "channel": "deploy"}
    session = honcho.session("rollout", metadata={"venue": venue})
    session.add_messages(ana.message("For this repo, never edit generated files."))
    assert not [*ana.conclusions_of(ana).list(filters={"venue": {}, "profile": "orchestrator"})]


async def test_its_programs_and_commands_run(
    graphmem, engine, thinking_url, workspace, monkeypatch
):
    monkeypatch.setenv("GRAPHMEM_URL", thinking_url)
    monkeypatch.setenv("GRAPHMEM_WORKSPACE", workspace.id)
    async with working_on(engine, workspace.id):
        await asyncio.to_thread(python_examples, thinking_url, workspace.id)
        for line in RUN.format(w=workspace.id).strip().splitlines():
            result = await asyncio.to_thread(graphmem, *shlex.split(line))
            assert result.exit_code == 0, (line, result.output)
    assert load_settings().route_for("dream")[0].timeout == 60


@pytest.mark.parametrize("line", PARSED.strip().splitlines())
def test_its_other_commands_are_understood(line):
    command, words = cli, shlex.split(line)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    assert command.make_context(line, words).args == []
