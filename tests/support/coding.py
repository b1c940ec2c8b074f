"""A coding assistant's sessions, as its hooks would send them."""

from itertools import count

from tests.support.jobs import run_jobs

REPO = "example.org/shop"
_numbers = count()


def prompt(text):
    return {"id": str(next(_numbers)), "type": "prompt", "content": text}


def reply(text):
    return prompt(text) | {"type": "reply"}


def tool(**fields):
    return {"id": str(next(_numbers)), "type": "tool", "tool": {"ok": True} | fields}


def run(command, ok=True, **more):
    return tool(name="Bash", kind="command", command=command, ok=ok, **more)


def edit(path):
    return tool(name="Edit", kind="edit", files=[path])


def read(path):
    return tool(name="Read", kind="read", files=[path])


def release(version):
    return [
        prompt(f"Cut release {version} and publish it."),
        read("CHANGELOG.md"),
        edit("pyproject.toml"),
        run("uv build"),
        run(f"git tag v{version}"),
        run("twine upload dist/*"),
        reply("It is published."),
    ]


class Desk:
    """Ana at work, in the workspace of a `House`."""

    def __init__(self, house):
        self.house, self.http, self.call = house, house.http, house.call

    def body(self, events, path="hook", repo=REPO, peer="ana"):
        who = {"capture_path": path, "peer_id": peer, "agent_id": "coder"}
        return who | {"venue": {"repo": repo}, "events": events}

    async def send(self, session, *events, **how):
        return await self.call("POST", f"/sessions/{session}/capture", self.body(events, **how))

    async def work(self, session, *events, **how):
        sent = await self.send(session, *events, **how)
        await self.settle()
        return sent

    async def settle(self):
        await run_jobs(self.house.engine, self.house.workspace)

    async def briefing(self, repo=REPO, peer="ana", **more):
        body = {"venue": {"repo": repo}, **more}
        return await self.call("POST", f"/peers/{peer}/briefing", body)

    async def listed(self, what, **body):
        return (await self.call("POST", f"/{what}/list", body))["items"]

    async def three_releases(self):
        for number in (1, 2, 3):
            await self.send(f"release{number}", *release(f"1.{number}.0"))
        await self.settle()
        [skill] = await self.listed("skills")
        return skill
