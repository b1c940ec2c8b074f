"""A server whose every model is at an endpoint."""

import pytest

from graphmem.inference.loader import load_models
from graphmem.settings import Settings
from tests.ops.conftest import graphmem  # noqa: F401
from tests.support.endpoints import mock_endpoint, scripted_endpoint


async def test_it_derives_checks_and_searches(engine, house, tmp_path):
    with scripted_endpoint() as endpoint:
        remote = {"llm_url": endpoint.url, "embed_url": endpoint.url, "embed_model": "hashing"}
        settings = Settings(cache=tmp_path / "cache", entail=False, rerank=False, **remote)
        engine.use_models(load_models(settings, None))
        endpoint.model.replies["check"] = [{"follows": False}]
        await house.say("quiet", "I keep goats.")
        endpoint.model.replies["check"] = {"follows": True}
        await house.say("quiet", "I keep bees.")
        assert [it["content"] for it in await house.beliefs()] == ["Ana keeps bees."]
        found = await house.call("POST", "/search", {"query": "bees", "without": ["words"]})
        assert found[0]["content"] == "I keep bees."
    assert not settings.cache.exists()


@pytest.mark.parametrize("status", [200, 404])
def test_the_doctor_tries_each_task_and_passes_on_a_refusal(graphmem, monkeypatch, status):  # noqa: F811
    with scripted_endpoint() if status == 200 else mock_endpoint() as endpoint:
        if status == 404:
            endpoint.respond = lambda _: (404, "No such model. Pull it first.")
        monkeypatch.setenv("GRAPHMEM_LLM_URL", endpoint.url)
        result = graphmem("doctor", "--tasks")
    wanted = ["ok       read", "note     infer", "answer"] if status == 200 else ["Pull it first"]
    assert all(it in result.output for it in wanted), result.output
    assert result.exit_code == (status == 404)
