"""Saying things in venues, and reading memory by every route."""

import json
from datetime import UTC, datetime, timedelta

from tests.support.jobs import run_jobs


def ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


class House:
    """A workspace behind the API, in which `bot` observes Ana."""

    def __init__(self, http, engine, workspace):
        self.http, self.engine, self.workspace = http, engine, workspace

    async def call(self, method, path, body=None, **query):
        reply = await self.http.request(method, path, json=body, params=query)
        assert reply.is_success, reply.text
        return reply.json() if reply.status_code != 204 else None

    async def rule(self, **policy):
        body = {"configuration": {"memory_policy": policy}}
        await self.call("PUT", str(self.http.base_url).rstrip("/"), body)

    async def open(self, session, **venue):
        peers = {"ana": {}, "ben": {}, "bot": {"observe_others": True}}
        metadata = {"venue": venue} if venue else {}
        await self.call("POST", "/sessions", {"id": session, "metadata": metadata, "peers": peers})

    async def say(self, session, text, peer="ana", **more):
        body = {"messages": [{"peer_id": peer, "content": text, **more}]}
        [posted] = await self.call("POST", f"/sessions/{session}/messages", body)
        await run_jobs(self.engine, self.workspace)
        return posted

    async def dream(self, observed="ana"):
        body = {"observer": "bot", "observed": observed, "dream_type": "omni"}
        await self.call("POST", "/schedule_dream", body)
        await run_jobs(self.engine, self.workspace)

    async def beliefs(self, **filters):
        body = {"filters": {"observer_id": "bot"} | filters}
        return (await self.call("POST", "/conclusions/list", body, reverse=True, size=100))["items"]

    async def belief(self, words, **filters):
        [found] = await self.beliefs(content={"contains": words}, include_ended=True, **filters)
        return found

    async def known(self, **lens):
        body = {"target": "ana", "max_conclusions": 100, **lens}
        return (await self.call("POST", "/peers/bot/representation", body))["representation"]

    async def acts(self):
        return (await self.call("POST", "/audit/list", reverse=True))["items"]

    async def every_read(self, query, **lens):
        """By route, the text of all that a reader in the session `quiet` is told of Ana."""
        in_query = {k: json.dumps(v) if isinstance(v, dict) else v for k, v in lens.items()}
        pair = {"observer_id": "bot", "observed_id": "ana"}
        asked = {"target": "ana", "reasoning_level": "minimal", "include_evidence": True, **lens}
        of_ana = {"peer_target": "ana", "peer_perspective": "bot", **in_query}
        reads = {
            "representation": ("POST", "/peers/bot/representation", {"target": "ana", **lens}, {}),
            "context": ("GET", "/peers/bot/context", None, {"target": "ana", **in_query}),
            "card": ("GET", "/peers/bot/card", None, {"target": "ana", **in_query}),
            "session": ("GET", "/sessions/quiet/context", None, of_ana),
            "list": ("POST", "/conclusions/list", {"filters": pair | lens}, {}),
            "query": (
                "POST",
                "/conclusions/query",
                {"query": query, "top_k": 100, "filters": pair | lens},
                {},
            ),
            "recall": (
                "POST",
                "/recall",
                {"query": query, "observer": "bot", "limit": 100, **lens},
                {},
            ),
            "pooled": ("POST", "/recall", {"query": query, "limit": 100, **lens}, {}),
            "diff": ("POST", "/perspectives/diff", {"a": "bot", "b": "ben", **lens}, {}),
            "who knows": ("POST", "/perspectives/who-knows", {"query": query, **lens}, {}),
            "chat": ("POST", "/peers/bot/chat", asked | {"query": query}, {}),
            "overview": ("POST", "/peers/bot/chat", asked | {"query": "Tell me about Ana."}, {}),
        }
        return {
            name: json.dumps(await self.call(method, path, body, **query), ensure_ascii=False)
            for name, (method, path, body, query) in reads.items()
        }
