"""Each kind of key on each route, and on the ids of other tenants."""

from dataclasses import dataclass, field

import httpx
import pytest

from graphmem.api.app import create_app
from graphmem.domain.ids import new_id
from graphmem.settings import Settings
from tests.support.jobs import cypher

# From the narrowest. The peer is a member of the session.
KINDS = ("session", "peer", "workspace", "organization", "admin")
ADMIN, ORGANIZATION, WORKSPACE = KINDS[4:], KINDS[3:], KINDS[2:]
PEER, SESSION, ANY = ("peer", *WORKSPACE), ("session", *WORKSPACE), KINDS
PUBLIC = ("nobody", *KINDS)
W = "/v3/workspaces/{workspace_id}"
P, S, C = f"{W}/peers/{{peer_id}}", f"{W}/sessions/{{session_id}}", f"{W}/scopes/{{scope_id}}"
# No later route needs what these delete.
HARMLESS = (
    "{key_id}",
    "{workspace_id}",
    "/card",
    "/claim",
    "{event_id}",
    "{import_id}",
    "/merge",
    "/pin",
    "/approve",
    "/suggestion",
    "{webhook_id}",
    "{scope_id}/sessions/{session_id}",
)
SECRET = "zanzibar"


@dataclass
class Reads:
    kinds: tuple
    json: object = None
    more: dict = field(default_factory=dict)
    status: int | None = None


class Writes(Reads):
    pass


QUERY = {"query": "Where does Ana live?"}
PAIR = {"observer_id": "ana", "observed_id": "ana"}
K, AS_ANA = f"{W}/skills/{{skill_id}}", {"observer": "ana"}
FILE = {"path": "a.py", "digest": "1"}
CAPTURE = {"capture_path": "hook", "peer_id": "ana", "agent_id": "bot"}
CAPTURE["events"] = [{"id": "1", "type": "tool", "tool": {"name": "Read"}}]
ROW = {"key": "k", "type": "fact", "place": "line 1", "peer": "ana", "content": "Tall"}
IMPORT = {"source": "a.csv", "format": "csv", "rows": [ROW | {"source_id": "f", "keeps_id": True}]}
CLOSING = '{"end": {"nodes": 0, "edges": 0}}'
ROUTES = {
    "GET /": Reads(PUBLIC),
    "GET /health": Reads(PUBLIC),
    "GET /ready": Reads(PUBLIC),
    "GET /docs": Reads(PUBLIC),
    "GET /docs/{name}": Reads(PUBLIC),
    "GET /redoc": Reads(PUBLIC),
    "GET /openapi.json": Reads(PUBLIC),
    "GET /explorer/{file_name}": Reads(PUBLIC),
    "GET /v3/whoami": Reads(ANY),
    "GET /v3/server": Reads(ADMIN),
    "GET /metrics": Reads(ADMIN),
    "GET /v3/reindex": Reads(ADMIN),
    "POST /v3/reindex": Writes(ADMIN, status=409),
    "POST /v3/keys": Writes(ORGANIZATION, more={"params": {"kind": "organization"}}),
    "GET /v3/keys": Reads(ORGANIZATION),
    "DELETE /v3/keys/{key_id}": Writes(ORGANIZATION),
    "POST /v3/workspaces": Reads(ANY, "the workspace"),
    "POST /v3/workspaces/list": Reads(ORGANIZATION),
    f"PUT {W}": Writes(WORKSPACE, {"metadata": {}}),
    f"DELETE {W}": Writes(WORKSPACE, status=409),
    f"GET {W}/graph": Reads(WORKSPACE),
    f"POST {W}/queries/{{query_name}}": Reads(WORKSPACE, {"parameters": {"session": "s"}}),
    f"GET {P}/graph": Reads(PEER),
    f"POST {W}/graph": Writes(WORKSPACE, {"digest": "1", "position": 1, "lines": [CLOSING]}),
    f"POST {W}/search": Reads(WORKSPACE, QUERY),
    f"POST {W}/chat": Reads(WORKSPACE, QUERY),
    f"GET {W}/traces/{{trace_id}}": Reads(WORKSPACE),
    f"POST {W}/recall": Reads(WORKSPACE, QUERY),
    f"GET {W}/queue/status": Reads(WORKSPACE),
    f"POST {W}/queue/wait": Reads(WORKSPACE, {"timeout": 0}),
    f"GET {W}/queue/failed": Reads(WORKSPACE),
    f"GET {W}/hygiene": Reads(WORKSPACE),
    f"POST {W}/queue/retry": Writes(WORKSPACE),
    f"POST {W}/schedule_dream": Writes(WORKSPACE, {"observer": "ana", "dream_type": "omni"}),
    f"POST {W}/peers": Reads(ANY, {"id": "ana"}),
    f"POST {W}/peers/list": Reads(WORKSPACE),
    f"PUT {P}": Writes(PEER, {"metadata": {}}),
    f"DELETE {P}": Writes(WORKSPACE),
    f"POST {P}/sessions": Reads(PEER),
    f"POST {P}/search": Reads(PEER, QUERY),
    f"POST {P}/chat": Reads(PEER, QUERY),
    f"POST {P}/representation": Reads(PEER),
    f"GET {P}/card": Reads(PEER),
    f"GET {P}/card/prose": Reads(PEER),
    f"GET {P}/digest": Reads(PEER),
    f"PUT {P}/card": Writes(PEER, {"peer_card": ["Tall"]}),
    f"DELETE {P}/card": Writes(PEER),
    f"GET {P}/context": Reads(PEER),
    f"POST {W}/sessions": Reads(ANY, {"id": "s"}),
    f"POST {W}/sessions/list": Reads(WORKSPACE),
    f"PUT {S}": Writes(SESSION, {"metadata": {}}),
    f"DELETE {S}": Writes(SESSION),
    f"POST {S}/clone": Writes(SESSION),
    f"POST {S}/peers": Writes(SESSION, {"ben": {}}),
    f"PUT {S}/peers": Writes(SESSION, {"ben": {}}),
    f"DELETE {S}/peers": Writes(SESSION, ["ana"]),
    f"GET {S}/peers": Reads(ANY),
    f"GET {S}/peers/{{peer_id}}/config": Reads(ANY),
    f"PUT {S}/peers/{{peer_id}}/config": Writes(SESSION, {"observe_me": False}),
    f"GET {S}/context": Reads(ANY, more={"params": {"peer_target": "ana"}}),
    f"GET {S}/summaries": Reads(ANY),
    f"GET {S}/summaries/prose": Reads(ANY),
    f"POST {S}/search": Reads(ANY, QUERY),
    f"POST {S}/messages": Writes(SESSION, {"messages": [{"peer_id": "ana", "content": "Hi."}]}),
    f"POST {S}/messages/upload": Writes(
        SESSION, more={"files": {"file": ("a.txt", b"Hi.")}, "data": {"peer_id": "ana"}}
    ),
    f"POST {S}/messages/list": Reads(ANY),
    f"GET {S}/messages/{{message_id}}": Reads(ANY),
    f"PUT {S}/messages/{{message_id}}": Writes(SESSION, {"metadata": {"seen": True}}),
    f"DELETE {S}/messages/{{message_id}}": Writes(SESSION),
    f"GET {S}/messages/{{message_id}}/outcome": Reads(SESSION),
    f"POST {W}/conclusions": Writes(WORKSPACE, {"conclusions": [{"content": "Tall", **PAIR}]}),
    f"POST {W}/conclusions/list": Reads(WORKSPACE),
    f"POST {W}/conclusions/query": Reads(WORKSPACE, QUERY | {"filters": PAIR}),
    f"GET {W}/conclusions/{{conclusion_id}}": Reads(WORKSPACE),
    f"DELETE {W}/conclusions/{{conclusion_id}}": Writes(WORKSPACE),
    f"GET {W}/conclusions/{{conclusion_id}}/chain": Reads(WORKSPACE),
    f"GET {W}/conclusions/{{conclusion_id}}/chain/{{notation}}": Reads(WORKSPACE),
    f"POST {W}/conclusions/{{conclusion_id}}/widen": Writes(WORKSPACE, {"venue": {}}),
    f"POST {W}/conclusions/{{conclusion_id}}/pin": Writes(WORKSPACE),
    f"DELETE {W}/conclusions/{{conclusion_id}}/pin": Writes(WORKSPACE),
    f"POST {W}/conclusions/{{conclusion_id}}/approve": Writes(WORKSPACE, status=409),
    f"DELETE {W}/conclusions/{{conclusion_id}}/approve": Writes(WORKSPACE, status=409),
    f"DELETE {W}/conclusions/{{conclusion_id}}/suggestion": Writes(WORKSPACE),
    f"GET {W}/policy": Reads(WORKSPACE),
    f"GET {W}/venues": Reads(WORKSPACE),
    f"POST {W}/canon/list": Reads(WORKSPACE),
    f"GET {W}/canon/export": Reads(WORKSPACE),
    f"POST {W}/audit/list": Reads(WORKSPACE),
    f"POST {W}/review/list": Reads(WORKSPACE),
    f"POST {W}/review/approve": Writes(WORKSPACE, {"ids": ["none"]}, status=404),
    f"POST {W}/review/reject": Writes(WORKSPACE, {"ids": ["none"]}, status=404),
    f"GET {P}/consent": Reads(PEER),
    f"PUT {P}/consent": Writes(PEER, {"consent": "inferred"}),
    f"GET {P}/export": Reads(PEER),
    f"POST {S}/close": Writes(SESSION),
    f"POST {W}/conclusions/{{conclusion_id}}/confirm": Writes(WORKSPACE),
    f"POST {W}/conclusions/{{conclusion_id}}/reject": Writes(WORKSPACE),
    f"POST {W}/conclusions/{{conclusion_id}}/edit": Writes(
        WORKSPACE, {"content": "Tall"}, status=409
    ),
    f"POST {W}/perspectives/diff": Reads(WORKSPACE, {"a": "ana", "b": "ana"}),
    f"POST {W}/perspectives/who-knows": Reads(WORKSPACE, QUERY),
    f"POST {W}/perspectives/list": Reads(WORKSPACE),
    f"POST {W}/perspectives/moments": Reads(WORKSPACE),
    f"POST {W}/forgetting/preview": Reads(WORKSPACE, {"session_id": "s"}),
    f"POST {W}/forgetting": Writes(WORKSPACE, {"message_ids": ["none"]}),
    f"GET {W}/messages/{{message_id}}/chain": Reads(WORKSPACE),
    f"GET {S}/transcript": Reads(WORKSPACE),
    f"POST {W}/entities/relations": Reads(WORKSPACE, {"observer": "ana"}),
    f"POST {W}/entities/list": Reads(WORKSPACE),
    f"GET {W}/entities/{{entity_id}}": Reads(WORKSPACE),
    f"POST {W}/entities/{{entity_id}}/merge": Writes(WORKSPACE, {"into": "none"}, status=404),
    f"DELETE {W}/entities/{{entity_id}}/merge": Writes(WORKSPACE),
    f"POST {S}/capture": Writes(SESSION, CAPTURE),
    f"GET {S}/claim": Reads(SESSION),
    f"DELETE {S}/claim": Writes(SESSION),
    f"POST {S}/events/list": Reads(ANY),
    f"DELETE {S}/events/{{event_id}}": Writes(SESSION, status=404),
    f"POST {P}/briefing": Reads(PEER),
    f"POST {W}/skills/list": Reads(WORKSPACE),
    f"GET {K}": Reads(WORKSPACE),
    f"GET {K}/export": Reads(WORKSPACE),
    f"POST {K}/approve": Writes(WORKSPACE),
    f"DELETE {K}/approve": Writes(WORKSPACE),
    f"POST {K}/reject": Writes(WORKSPACE),
    f"POST {W}/code/files": Writes(WORKSPACE, {"repo": "r", "files": [FILE]}),
    f"GET {W}/code/files": Reads(WORKSPACE, more={"params": {"repo": "r"}}),
    f"GET {W}/code/file": Reads(WORKSPACE, more={"params": {"repo": "r", "path": "a.py"}}),
    f"GET {W}/files/ls": Reads(PEER, more={"params": AS_ANA | {"path": "/entities"}}),
    f"GET {W}/files/cat": Reads(PEER, more={"params": AS_ANA | {"path": "/peers/ana.md"}}),
    f"GET {W}/files/grep": Reads(PEER, more={"params": AS_ANA | {"pattern": "lives"}}),
    f"POST {W}/imports/{{import_id}}/rows": Writes(WORKSPACE, IMPORT),
    f"POST {W}/imports/list": Reads(WORKSPACE),
    f"GET {W}/imports/{{import_id}}": Reads(WORKSPACE),
    f"GET {W}/origins/{{subject_id}}": Reads(WORKSPACE),
    f"DELETE {W}/imports/{{import_id}}": Writes(WORKSPACE),
    f"GET {W}/usage": Reads(WORKSPACE),
    f"GET {W}/queries": Reads(WORKSPACE),
    f"GET {W}/invariants": Reads(WORKSPACE),
    f"POST {W}/rederive": Writes(WORKSPACE),
    f"POST {W}/dreams/list": Reads(WORKSPACE),
    f"GET {W}/dreams/{{dream_id}}": Reads(WORKSPACE),
    f"POST {W}/scopes": Reads(WORKSPACE, {"id": "c"}),
    f"POST {W}/scopes/list": Reads(WORKSPACE),
    f"GET {C}": Reads(WORKSPACE),
    f"POST {C}/sessions": Writes(WORKSPACE, {"session_ids": ["s"]}),
    f"DELETE {C}/sessions/{{session_id}}": Writes(WORKSPACE),
    f"POST {C}/sessions/list": Reads(WORKSPACE),
    f"GET {C}/status": Reads(WORKSPACE),
    f"POST {W}/webhooks": Writes(WORKSPACE, {"url": "http://127.0.0.1:1/other"}),
    f"GET {W}/webhooks": Reads(WORKSPACE),
    f"DELETE {W}/webhooks/{{webhook_id}}": Writes(WORKSPACE),
    f"GET {W}/webhooks/test": Writes(WORKSPACE),
}
LABELS = (
    "Peer",
    "Session",
    "Message",
    "Observation",
    "Scope",
    "Card",
    "Summary",
    "Webhook",
    "Entity",
    "Event",
    "Skill",
)
# Made directly, since running the jobs that make them for each tenant would take minutes.
MADE_BY_JOBS = """
MATCH (m:Message {workspace: $uid, id: $message})
CREATE (m)-[:MENTIONS]->
  (:Entity {workspace: $uid, id: $word, uid: $message, name: $word, kind: 'place'}),
  (:Dream {workspace: $uid, id: $message, observer: 'ana', observed: $word, started_at: datetime()})
WITH m MATCH (m)-[:IN_SESSION]->(s)
CREATE (s)<-[:DERIVED_FROM]-(:Skill {
  workspace: $uid, id: $message, state: 'approved', steps: ['key'], created_at: datetime()
})-[:DERIVED_FROM {step: 0}]->(:Event {
  workspace: $uid, id: $message, session: 's', peer: 'ana', number: 1, seq: 1, name: 'Bash',
  kind: 'command', command: $word, files: [], created_at: datetime(), received_at: datetime()
})-[:IN_SESSION]->(s)
"""
OF_LABEL = "UNION MATCH (n:%s {workspace: $uid}) WHERE n.id IS NOT NULL RETURN n"
CONTENTS = f"""
CALL () {{
  MATCH (n:Workspace {{uid: $uid}}) RETURN n
  UNION MATCH (n:Key) WHERE n.organization = $organization AND coalesce(n.workspace, $name) = $name
  RETURN n
  UNION MATCH (n:Job {{workspace: $uid}}) WHERE n.state IS NOT NULL RETURN n
  {" ".join(OF_LABEL % label for label in LABELS)}
}}
RETURN n {{.*, handed_at: null, first_handed_at: null, metadata_numbers: null}} AS node,
  COLLECT {{ MATCH (n)-[r]->() RETURN properties(r) ORDER BY elementId(r) }} AS edges
ORDER BY elementId(n)
"""


async def test_the_table_has_every_route(engine, root):
    served = {
        f"{method} {route.path_format}"
        for route in create_app(engine).routes
        for method in route.methods - {"OPTIONS"}
        if not route.path.startswith(("/mcp", "/openbrain", "/v1/"))  # They call the other routes.
    }
    # Litestar adds these. They state no rule, so they are closed.
    unruled = {"GET /openapi.json/openapi.json", "GET /openapi.json/{path}"}
    assert served == ROUTES.keys() | unruled
    assert [(await root.get(route.split()[1])).status_code for route in unruled] == [401, 401]


class Tenant:
    """A workspace with one of everything, and keys of each kind to it."""

    def __init__(self, http, mint, organization, workspace):
        self.http, self.mint, self.organization = http, mint, organization
        self.ids = {"workspace_id": workspace, "peer_id": "ana", "session_id": "s", "scope_id": "c"}

    async def key(self, kind, peer="ana", session="s", **terms):
        if kind == "nobody":
            return {}
        inside = {"workspace": self.ids["workspace_id"]} if kind not in ORGANIZATION else {}
        inside |= {"peer": {"peer": peer}, "session": {"session": session}}.get(kind, {})
        return await self.mint(kind=kind, organization=self.organization, **inside, **terms)

    async def fill(self, word):
        owner = await self.key("organization")

        async def post(path, body, **query):
            reply = await self.http.post(
                path.format(**self.ids), json=body, params=query, headers=owner
            )
            return reply.raise_for_status().json()

        marked = {"metadata": {"word": word}}
        self.uid = (await post("/v3/workspaces", {"id": self.ids["workspace_id"], **marked}))["uid"]
        await post(f"{W}/peers", {"id": "ana", **marked})
        await post(f"{W}/scopes", {"id": "c", **marked})
        await post(f"{W}/sessions", {"id": "s", "scopes": ["c"], **marked})
        text = f"Ana lives in {word}."
        [said] = await post(f"{S}/messages", {"messages": [{"peer_id": "ana", "content": text}]})
        [known] = await post(f"{W}/conclusions", {"conclusions": [{"content": text, **PAIR}]})
        hook = await post(f"{W}/webhooks", {"url": f"http://127.0.0.1:1/{word}"})
        key = await post("/v3/keys", None, kind="organization", name=word)
        asked = {
            "query": f"What did I just say? {word}",
            "reasoning_level": "minimal",
            "explain": True,
        }
        self.ids["trace_id"] = (await post(f"{W}/chat", asked))["trace"]["id"]
        self.ids |= {"message_id": said["id"], "conclusion_id": known["id"]}
        self.ids |= {"webhook_id": hook["id"], "key_id": key["id"], "name": "swagger-ui.css"}
        self.ids |= {"file_name": "app.js", "notation": "dot", "event_id": "none"}
        self.ids |= {"import_id": "i", "subject_id": "f", "query_name": "session"}
        return self

    async def call(self, route, headers, **other_ids):
        (method, path), case, ids = route.split(), ROUTES[route], self.ids | other_ids
        body = {"id": ids["workspace_id"]} if case.json == "the workspace" else case.json
        return await self.http.request(
            method, path.format(**ids), json=body, headers=headers, **case.more
        )


@pytest.fixture
async def tenant(engine, thinking, thinking_url, mint, graph):
    engine.settings = Settings(webhook_allow_private=True)
    thinking.base_url = thinking_url
    made = []

    async def filled(organization, workspace, word):
        one = await Tenant(thinking, mint, organization, workspace).fill(word)
        message = one.ids["message_id"]
        await cypher(graph, MADE_BY_JOBS, uid=one.uid, message=message, word=word)
        one.ids |= {"entity_id": message, "dream_id": message, "skill_id": message}
        made.append(one)
        return one

    yield filled
    # No worker is to call the webhooks.
    for one in made:
        await cypher(graph, "MATCH (n:Webhook {workspace: $uid}) DELETE n", uid=one.uid)


class World:
    """One tenant, a workspace of the same name in another organization, and one next door."""

    async def build(self, tenant):
        self.own = own = await tenant(new_id(), name := new_id(), SECRET)
        namesake = await tenant(new_id(), name, "elsewhere")
        self.neighbour = await tenant(own.organization, new_id(), "next-door")
        self.keys = {kind: await own.key(kind) for kind in PUBLIC}
        self.read_only = {kind: await own.key(kind, read_only=True) for kind in KINDS}
        self.siblings = [await own.key("peer", peer="ben"), await own.key("session", session="t")]
        self.next_door = {kind: await self.neighbour.key(kind) for kind in KINDS[:3]}
        self.abroad = [await namesake.key(kind) for kind in KINDS[:4]]
        return self

    async def contents(self, graph):
        own = self.own
        return await cypher(
            graph,
            CONTENTS,
            uid=own.uid,
            organization=own.organization,
            name=own.ids["workspace_id"],
        )

    async def check_refusals(self, route, case):
        refused = [self.keys[kind] for kind in PUBLIC if kind not in case.kinds]
        if route == "GET /v3/whoami":  # It tells any key of that key alone.
            refused += [{"Authorization": "Bearer gm_unknown"}]
        elif case.kinds != PUBLIC:
            refused += [{"Authorization": "Bearer gm_unknown"}, *self.next_door.values()]
            refused += self.siblings if route != "POST /v3/workspaces" else []
        refused += [
            self.read_only[k] for k in KINDS if isinstance(case, Writes) or k not in case.kinds
        ]
        for headers in refused:
            assert (await self.own.call(route, headers)).status_code == 401

    async def check_trespasses(self, route):
        """The tenant's names and ids, used inside a workspace that the key does reach."""
        replies = [await self.own.call(route, headers) for headers in self.abroad]
        next_door = self.neighbour.ids["workspace_id"]
        replies.append(
            await self.own.call(route, self.next_door["workspace"], workspace_id=next_door)
        )
        for reply in replies:
            assert reply.status_code < 500
            assert SECRET not in reply.text

    async def check_admissions(self, route, case):
        first, *wider = [(await self.own.call(route, self.keys[k])).status_code for k in case.kinds]
        assert first == case.status or httpx.codes.is_success(first)
        # What the first call deleted is gone for the rest.
        assert set(wider) <= ({first, 404} if "DELETE" in route else {first, 200})


async def test_a_key_reaches_what_is_its_own_and_nothing_else(tenant, graph, subtests):
    world = await World().build(tenant)
    for route, case in ROUTES.items():
        with subtests.test(route):
            before = await world.contents(graph)
            await world.check_refusals(route, case)
            await world.check_trespasses(route)
            if not isinstance(case, Writes):
                for kind in set(case.kinds) - {"nobody"}:
                    (await world.own.call(route, world.read_only[kind])).raise_for_status()
            assert await world.contents(graph) == before
            await world.check_admissions(route, case)
        if ("DELETE" in route and not route.endswith(HARMLESS)) or route == f"PUT {S}/peers":
            world = await World().build(tenant)
