"""The real assistants, with a scripted model: `pytest tests/outside`. They need Node.js 26."""

import asyncio
import json
import signal
from functools import partial

import pytest

from graphmem.ops.assistants.connectors import installed
from tests.support.chat_model import REPLY
from tests.support.programs import environment, npm_install, run

DECISION, QUESTION = "We decided to use pnpm in this repo.", "Which package manager is it?"


@pytest.fixture
def user(tmp_path, thinking_url, workspace):
    """Runs a program as someone with a new home folder, in a repository."""
    (home := tmp_path / "user").mkdir()
    (shop := tmp_path / "shop").mkdir()
    own = {"HOME": home, "CODEX_HOME": home / ".codex", "CLAUDE_CONFIG_DIR": home / ".claude"}
    own |= {"NO_PROXY": "127.0.0.1", "GRAPHMEM_HOME": home / "graphmem", "GRAPHMEM_PEER": "ana"}
    own |= {"GRAPHMEM_URL": thinking_url, "GRAPHMEM_WORKSPACE": workspace.id}

    def running(*words, status=(0,), **variables):
        return run(*words, cwd=shop, env=own | variables, status=status)

    running.home = home
    return running


@pytest.fixture
def comes_back(model, thinking, drain, workspace):
    async def said():
        found = await thinking.post("/search", json={"query": "pnpm bees noted", "limit": 100})
        return " ".join(it["content"] for it in found.json())

    async def check(session, statement, question, belief):
        assert REPLY in await session(statement)
        async with asyncio.timeout(10):  # Hooks deliver after they have ended.
            while statement not in (stored := await said()) or REPLY not in stored:
                await asyncio.sleep(0.2)
        await drain(workspace)
        assert belief not in str(model.requests)
        await session(question)
        assert belief in str(model.requests)

    return check


async def test_claude_code(user, model, comes_back, tmp_path):
    await npm_install(tmp_path / "app", "@anthropic-ai/claude-code@2.1.358")
    await run("node", "install.cjs", cwd=tmp_path / "app/node_modules/@anthropic-ai/claude-code")
    await user(installed("graphmem"), "connect", "claude-code")
    variables = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "unused"}
    variables |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": 1}

    claude = partial(user, tmp_path / "app/node_modules/.bin/claude", **variables)
    await comes_back(partial(claude, "-p"), DECISION, QUESTION, "About this project:")
    assert "--workspace" in await claude("mcp", "get", "graphmem")


async def test_codex(user, model, comes_back, thinking, tmp_path):
    programs = await npm_install(tmp_path / "app", "@openai/codex@0.177.4")
    (user.home / ".codex").mkdir()
    (user.home / ".codex/config.toml").write_text(
        'model = "scripted"\nmodel_provider = "local"\ncheck_for_update_on_startup = false\n'
        "[analytics]\nenabled = false\n[features]\nplugins = false\n"
        f'[model_providers.local]\nname = "local"\nbase_url = "{model.url}/v1"\n'
    )
    await user(installed("graphmem"), "connect", "codex")

    def session(prompt, *flags):
        # A user trusts the hooks once, at a prompt that only the interactive Codex has.
        flags += ("--skip-git-repo-check", "--dangerously-bypass-hook-trust")
        return user(programs / "codex", "exec", *flags, prompt)

    await session("This is off the record.", "--ephemeral")
    await comes_back(session, DECISION, QUESTION, "About this project:")
    assert "off the record" not in (await thinking.post("/search", json={"query": "record"})).text


async def test_hermes(user, model, comes_back, thinking_url, workspace, tmp_path):
    programs = await environment(tmp_path / "env", "hermes-agent[honcho]==0.19.0")
    (folder := user.home / ".hermes").mkdir()
    provider = {"provider": "custom", "default": "scripted", "base_url": f"{model.url}/v1"}
    settings = {"model": provider | {"api_key": "unused", "context_length": 200_000}}
    settings |= {"memory": {"provider": "honcho"}, "security": {"tirith_enabled": False}}
    (folder / "config.yaml").write_text(json.dumps(settings))
    honcho = {"baseUrl": thinking_url, "workspace": workspace.id, "peerName": "ana", "timeout": 60}
    (folder / "honcho.json").write_text(json.dumps(honcho))

    def session(prompt):
        # It may abort as it exits, with its own threads still running.
        return user(programs / "hermes", "chat", "-Q", "-q", prompt, status=(0, -signal.SIGABRT))

    await comes_back(session, "I keep bees.", "What is my hobby?", "Ana keeps bees.")


async def test_openclaw_through_the_chat_route(
    user, model, comes_back, engine, thinking_url, workspace, tmp_path
):
    programs = await npm_install(tmp_path / "app", "openclaw@2026.9.6")
    mine = {"proxy_url": model.url, "workspace": workspace.id, "peer": "ana"}
    engine.settings = engine.settings.model_copy(update=mine)
    provider = {"baseUrl": f"{thinking_url}/v1", "apiKey": "unused", "api": "openai-completions"}
    provider |= {"models": [{"id": "scripted", "name": "scripted"}]}
    settings = {"models": {"providers": {"graphmem": provider}}}
    settings |= {"agents": {"defaults": {"model": {"primary": "graphmem/scripted"}}}}
    (user.home / ".openclaw").mkdir()
    (user.home / ".openclaw/openclaw.json").write_text(json.dumps(settings))
    names = iter(["first", "second"])

    def session(prompt):
        flags = ("--local", "--session-id", next(names), "--message", prompt)
        return user(programs / "openclaw", "agent", *flags)

    await comes_back(session, "I keep bees.", "What is my hobby?", "Ana keeps bees.")
