"""Each example, with the real framework and graphmem-client in an environment of their own."""

import shutil
from pathlib import Path

import pytest

from tests.support.chat_model import REPLY
from tests.support.programs import ROOT, environment, npm_install, run

EXAMPLES = ROOT / "clients/examples"
FRAMEWORKS = {
    "langgraph": ["langgraph==1.3.6", "langchain==1.7.1", "langchain-openai==1.8.11"],
    "crewai": ["crewai==1.15.44"],
    "pydantic_ai": ["pydantic-ai-slim[openai]==2.85.0"],
    "openai_agents": ["openai-agents==0.30.0"],
}


@pytest.fixture
def variables(thinking_url, workspace, model, tmp_path):
    return {
        "GRAPHMEM_URL": thinking_url,
        "GRAPHMEM_WORKSPACE": workspace.id,
        "OPENAI_BASE_URL": f"{model.url}/v1",
        "OPENAI_API_KEY": "unused",
        "MODEL": "scripted",
        "HOME": tmp_path,
        "NO_PROXY": "127.0.0.1",
        "CREWAI_DISABLE_TELEMETRY": "true",
        "CREWAI_TRACING_ENABLED": "false",
        "OTEL_SDK_DISABLED": "true",
    }


@pytest.fixture
def remembers(variables, model, drain, workspace, thinking, tmp_path):
    async def check(*command):
        assert REPLY in await run(*command, "I keep bees.", env=variables, cwd=tmp_path)
        assert "Ana keeps bees." not in str(model.requests)
        await drain(workspace)
        await run(*command, "What is my hobby?", env=variables, cwd=tmp_path)
        assert "Ana keeps bees." in str(model.requests[-1])
        found = (await thinking.post("/search", json={"query": "bees hobby noted"})).json()
        said = sorted(it["content"] for it in found)
        assert said == [REPLY, REPLY, "I keep bees.", "What is my hobby?"]

    return check


@pytest.mark.parametrize("name", FRAMEWORKS)
async def test_an_example_remembers_across_two_runs(
    name, client_wheel, remembers, variables, tmp_path
):
    programs = await environment(tmp_path / "env", client_wheel, *FRAMEWORKS[name])
    await remembers(programs / "python", EXAMPLES / f"{name}_example.py")
    if name == "langgraph":
        await run(programs / "python", Path(__file__).with_name("store_steps.py"), env=variables)


async def test_the_ai_sdks_example_remembers_across_two_runs(remembers, tmp_path):
    unbuilt = shutil.ignore_patterns("node_modules", "dist")
    source = shutil.copytree(ROOT / "clients/ai-sdk", tmp_path / "source", ignore=unbuilt)
    await npm_install(source)
    await run("npm", "pack", cwd=source)
    app = tmp_path / "app"
    await npm_install(app, *source.glob("*.tgz"), "ai@7.1.21", "@ai-sdk/openai-compatible@3.0.103")
    await remembers("node", shutil.copy(EXAMPLES / "ai_sdk_example.mjs", app))
